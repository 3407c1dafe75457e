"""Answers one_answer_test: a line of JSON for each line of JSON that asks something."""

import json
import sys
import warnings
from typing import Any

import warpfit


def answer(question: dict[str, Any]) -> warpfit.Result:
    files, device, name = question["files"], question["device"] or None, question["kernel"]
    if question["command"] == "kernels":
        return warpfit.kernels(*files, device=device)
    if question["command"] == "profile":
        return warpfit.profile(*files, device=device)
    if question["command"] == "occupancy":
        return warpfit.occupancy(device, source=files, kernel=name)
    (kernel,) = (each for each in warpfit.kernels(*files, device=device) if each.symbol == name)
    return warpfit.occupancy(kernel=kernel)


warnings.simplefilter("ignore", warpfit.IncompleteWarning)
for line in sys.stdin:
    try:
        result = answer(json.loads(line))
        reply = {"json": result.to_dict(), "messages": result.messages}
    except warpfit.Error as error:
        reply = {"messages": [str(error)]}
    print(json.dumps(reply), flush=True)
