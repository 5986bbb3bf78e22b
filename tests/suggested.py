import shlex


def pasted(message):
    """The options of the one line that a message offers to paste, if it has one."""
    lines = [
        line for line in message.splitlines() if line != line.lstrip() and line.lstrip().startswith("--")
    ]
    assert len(lines) <= 1, message
    return shlex.split("".join(lines))
