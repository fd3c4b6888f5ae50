"""Uses a demo in a page as a reader does, and mounts one with this process as its kernel."""

import base64
import contextlib
import io
import json
import re

import numpy as np
from PIL import Image
from playwright.sync_api import expect
from scipy import ndimage

from helpers.demos.framework.pictures import DPI, SCREEN_DPI
from tests.browser.servers import PATIENCE_SECONDS

PATIENCE = {"timeout": PATIENCE_SECONDS * 1000}

# While `window.gate` is a pending promise, the kernel is busy.
_MOUNT = """async ([script, state]) => {
    const bytes = text => new DataView(Uint8Array.from(atob(text), c => c.charCodeAt(0)).buffer);
    const listeners = {};
    const model = {
        get: name => state[name],
        on: (event, listener) => { listeners[event] = listener; },
        off() {},
        async send(request) {
            await window.gate;
            const [reply, data] = await window.kernel(request);
            listeners['msg:custom'](reply, [bytes(data)]);
        },
    };
    window.push = shown => {
        state.shown = {...shown, data: bytes(shown.data)};
        listeners['change:shown']?.();
    };
    window.push(state.shown);
    const module = await import(URL.createObjectURL(new Blob([script], {type: 'text/javascript'})));
    module.default.render({model, el: document.querySelector('main')});
}"""


class Mounted:
    def __init__(self, page, live):
        self.page, self.live, self.requests = page, live, []
        self.root = page.locator(".mlcourse-live")

    def answer(self, request):
        self.requests.append(request)
        sent = []
        self.live.widget.send = lambda reply, buffers: sent.extend([reply, b"".join(buffers or [])])
        self.live.widget._handle_custom_msg(request, [])
        return json.loads(json.dumps(sent[0])), base64.b64encode(sent[1]).decode()

    def shown(self):
        state = self.live.widget.shown
        return json.loads(json.dumps(state | {"data": base64.b64encode(state["data"]).decode()}))

    def set(self, **values):
        """As `live.set` in a notebook's cell."""
        self.live.set(**values)
        self.page.evaluate("shown => push(shown)", self.shown())
        settle(self.root)

    def frames_asked(self):
        return [tuple(setting) for asked in self.requests for setting in asked.get("frames", [])]


@contextlib.contextmanager
def mounted(browser, live, **screen):
    """By default the canvas has just the pixels of `live.pixels`."""
    for artist in live.moving_artists:
        if getattr(artist, "get_linestyle", str)() not in ("-", "solid"):
            artist.set_snap(False)  # The player leaves dashes where they fall, between pixels.
    size = {"width": round(live.figure.get_figwidth() * SCREEN_DPI), "height": 800}
    page = browser.new_page(**{"viewport": size, "device_scale_factor": DPI / SCREEN_DPI} | screen)
    errors, player = [], Mounted(page, live)
    page.on("pageerror", lambda error: errors.append(error))
    page.expose_function("kernel", lambda request: player.answer(request))
    page.set_content(f"<style>body {{ margin: 0 }} {live.widget._css}</style><main></main>")
    state = {"content": json.loads(json.dumps(live.widget.content)), "shown": player.shown()}
    try:
        page.evaluate(_MOUNT, [live.widget._esm, state])
        settle(player.root)
        yield player
    finally:
        page.close()
        live.close()
    assert errors == []


def settle(root):
    """Wait until the picture belongs to the controls."""
    expect(root.locator(".mlcourse-drawn")).to_have_count(1, **PATIENCE)
    expect(root).to_have_attribute("aria-busy", "false", **PATIENCE)


def pixels_of(root):
    address = root.locator("canvas").evaluate("canvas => canvas.toDataURL()")
    png = io.BytesIO(base64.b64decode(address.partition(",")[2]))
    return np.array(Image.open(png).convert("RGB"))


def pixels_apart(ours, theirs):
    """How many have a colour that the other picture has nowhere within two pixels."""

    def strays(a, b):
        low, high = (f(b, (5, 5, 1)) for f in (ndimage.minimum_filter, ndimage.maximum_filter))
        return ((a < low - 45) | (a > high + 45)).any(axis=2)

    # The blur evens out the two renderers' different ways of smoothing a thin line.
    a, b = (ndimage.uniform_filter(p.astype(np.int16), (3, 3, 1)) for p in (ours, theirs))
    # A sliver is left wherever the two round one edge to different pixels.
    return int(ndimage.binary_opening(strays(a, b) | strays(b, a), np.ones((2, 2))).sum())


def readouts(root):
    return root.locator(".mlcourse-readout").all_inner_texts()


def caption_of(root):
    return root.locator(".mlcourse-caption").text_content()


def centre(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def drag(page, grip, right, down):
    """By mouse. The picture must follow before the button is let go."""
    grip.hover()
    (x, y), place = centre(grip), grip.get_attribute("style")
    page.mouse.down()
    page.mouse.move(x + right, y + down, steps=4)
    expect(grip).not_to_have_attribute("style", place, **PATIENCE)
    page.mouse.up()


def swipe(page, x, y, right, down):
    """By finger, through the browser's own choice between scrolling and dragging."""
    touch = page.context.new_cdp_session(page)
    for step in range(9):
        point = {"x": x + right * step / 8, "y": y + down * step / 8}
        kind = "touchMove" if step else "touchStart"
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
        page.wait_for_timeout(20)
    page.wait_for_timeout(150)  # A finger that has rested starts no fling.
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    touch.detach()


def drag_play_and_reset(page, root, drag=drag):
    """For `starting_point`, whose one handle moves the first two of its three sliders."""
    opening = pixels_of(root), readouts(root), caption_of(root)
    drag(page, root.locator(".mlcourse-grip"), 60, 40)
    settle(root)
    assert pixels_apart(pixels_of(root), opening[0]) > 300
    assert [a != b for a, b in zip(readouts(root), opening[1], strict=True)] == [1, 1, 0]
    root.get_by_role("button", name="Play").click()
    expect(root.get_by_role("status")).to_contain_text(re.compile(r"At step \d\d? "), **PATIENCE)
    root.get_by_role("button", name="Reset").click()
    page.wait_for_timeout(500)
    settle(root)
    assert (readouts(root), caption_of(root)) == opening[1:]
    assert pixels_apart(pixels_of(root), opening[0]) <= 10
