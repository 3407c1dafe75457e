import json
import os
import subprocess
from pathlib import Path
from typing import Any

import pytest

DATA = Path(__file__).parents[1] / "data"
STUB = Path(__file__).parents[2] / "app/python/warpfit/__init__.pyi"


@pytest.fixture(autouse=True)
def in_data_folder(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(DATA)


@pytest.fixture(scope="session")
def stub() -> dict[str, Any]:
    """The stub's names, from running it."""
    names: dict[str, Any] = {"type_check_only": lambda declared: declared, "Device": object}
    text = STUB.read_text().replace(", type_check_only", "")
    exec(compile("from __future__ import annotations\n" + text, STUB, "exec"), names)
    return names


def cli(*words: str | os.PathLike[str]) -> subprocess.CompletedProcess[str]:
    return subprocess.run(["warpfit-cli", *words], capture_output=True, encoding="utf-8", check=False)


def cli_json(*words: str) -> Any:
    return json.loads(cli(*words, "--format", "json").stdout)
