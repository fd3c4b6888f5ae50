"""Install the course into .venv, the first time, and open it in JupyterLab.

Other arguments go to JupyterLab; `--install-only` stops before it.
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

HERE = Path(__file__).resolve().parent
PROGRAMS = HERE / ".venv" / ("Scripts" if os.name == "nt" else "bin")
INSTALLED = HERE / ".venv" / "installed-in"


def install() -> None:
    if not (3, 11) <= sys.version_info[:2] <= (3, 14):
        sys.exit(f"The course needs Python 3.11 to 3.14; this is {sys.version.split()[0]}.")
    print("Installing the course. This takes a few minutes, the first time only.", flush=True)
    venv.create(HERE / ".venv", with_pip=True, clear=True, symlinks=os.name != "nt")
    command = [str(PROGRAMS / "python"), "-m", "pip", "install", "-q", "-r", "requirements.txt"]
    if subprocess.call(command, cwd=HERE):
        sys.exit("The installation failed; see above. Check your connection and run this again.")
    INSTALLED.write_text(str(HERE), encoding="utf-8")


def main() -> int:
    # A virtual environment stops working when its folder is moved.
    if not INSTALLED.exists() or INSTALLED.read_text(encoding="utf-8") != str(HERE):
        install()
    if "--install-only" in sys.argv:
        return 0
    lab = [str(PROGRAMS / "python"), "-m", "jupyterlab", "--ServerApp.root_dir=.", *sys.argv[1:]]
    path = {"PATH": f"{PROGRAMS}{os.pathsep}{os.environ.get('PATH', '')}"}
    server = subprocess.Popen([*lab, "course/00-start-here.ipynb"], cwd=HERE, env=os.environ | path)
    while True:
        try:
            return server.wait()
        except KeyboardInterrupt:
            continue  # JupyterLab has the same Ctrl-C, and asks whether to stop.


if __name__ == "__main__":
    sys.exit(main())
