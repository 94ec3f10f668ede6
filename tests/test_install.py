import shlex
import shutil
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from askrel import AskrelError, extras

ROOT = Path(__file__).parent.parent
EXTRAS = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["optional-dependencies"]


def test_the_wheel_carries_every_file_of_the_package(tmp_path):
    source = tmp_path / "source"
    shutil.copytree(ROOT / "askrel", source / "askrel", ignore=shutil.ignore_patterns("__pycache__", ".*"))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, source)
    wanted = {path.relative_to(source).as_posix() for path in source.glob("askrel/**/*") if path.is_file()}
    build = "import sys, setuptools.build_meta as backend; backend.build_wheel(sys.argv[1])"
    subprocess.run([sys.executable, "-c", build, tmp_path], cwd=source, check=True, capture_output=True)

    [wheel] = tmp_path.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        assert {name for name in archive.namelist() if ".dist-info/" not in name} == wanted
    assert {"askrel/py.typed", "askrel/rcmodel/weights/reader/adapter.safetensors"} <= wanted


@pytest.mark.parametrize("extra", sorted(EXTRAS.keys() - {"dev"}))
def test_a_missing_extra_gives_the_command_that_installs_it(extra, monkeypatch):
    extras.require(extra)
    wanted = set(map(Requirement, EXTRAS[extra]))
    for each in wanted:
        monkeypatch.setitem(sys.modules, each.name.replace("-", "_"), None)
    with pytest.raises(AskrelError, match=f"The {extra} extra") as caught:
        extras.require(extra)
    command = shlex.split(str(caught.value).partition("Run: ")[2])
    assert command[:4] == [sys.executable, "-m", "pip", "install"]
    assert set(map(Requirement, command[4:])) == wanted
