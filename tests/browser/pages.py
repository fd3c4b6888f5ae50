"""What every page is held to."""

from axe_playwright_python.sync_playwright import Axe


def serious_findings(page, within=None):
    violations = Axe().run(page, context=within).response["violations"]
    serious = [found for found in violations if found["impact"] in ("serious", "critical")]
    return [(found["id"], [node["html"][:120] for node in found["nodes"][:3]]) for found in serious]


def scrolls_sideways(page):
    return page.evaluate("document.documentElement.scrollWidth > innerWidth")
