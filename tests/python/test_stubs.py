"""The stub says what the module gives."""

import types
import typing
from typing import Any

import pytest
import warpfit
from test_answers import CALLS


def assert_is(value: Any, declared: Any, stub: dict[str, Any], where: str) -> None:
    origin, arguments = typing.get_origin(declared), typing.get_args(declared)
    if origin in (types.UnionType, typing.Union):
        if value is not None or type(None) not in arguments:
            assert_is(value, arguments[isinstance(value, str) and arguments[0] is int], stub, where)
    elif origin is typing.Literal:
        assert value in arguments, where
    elif origin is list:
        assert isinstance(value, list), where
        for item in value:
            assert_is(item, arguments[0], stub, where)
    elif issubclass(declared, stub["Record"]):
        assert isinstance(value, warpfit.Record), where
        if declared is not stub["_Mapping"]:
            fields = typing.get_type_hints(declared, stub)
            assert set(fields) == set(value.to_dict()), where
            for key, field in fields.items():
                assert_is(getattr(value, key), field, stub, f"{where}.{key}")
    else:
        assert type(value) is declared, where


@pytest.mark.parametrize("command", CALLS)
def test_results_have_the_declared_types(command: str, stub: dict[str, Any]) -> None:
    result = CALLS[command]()
    assert_is(result, stub[type(result).__name__], stub, type(result).__name__)


def test_every_name_is_declared(stub: dict[str, Any]) -> None:
    for name, value in vars(warpfit).items():
        if not name.startswith("_"):
            assert name in stub
            if isinstance(value, type):
                members = {member for member in vars(value) if not member.startswith("_")}
                assert members <= {*dir(stub[name]), *getattr(stub[name], "__annotations__", {})}


def test_every_launch_keyword_is_declared(stub: dict[str, Any]) -> None:
    keys = {key for key in warpfit.occupancy("H200").launch.to_dict() if not key.endswith("_shape")}
    assert set(stub["_LaunchKeywords"].__annotations__) == keys
