"""Each option that a message names exists on the commands that can print the message.

The messages are the strings in the source, but for docstrings. A command can print those in its own
function, and in whatever that refers to, in any module and at any depth.
"""

import ast
import functools
import importlib
import inspect
import re

import pytest

from fourcounts.cli import main

_OPTION = r"(?<![\w(-])--[a-z][a-z-]*"
FLAGS = {
    name: {flag for p in command.params for flag in (*p.opts, *p.secondary_opts)}
    for name, command in main.commands.items()
}


@functools.cache
def _module(name):
    """A module's top-level definitions, and where the names that it imports come from."""
    tree = ast.parse(inspect.getsource(importlib.import_module(name)))
    defined, imported = {}, {}
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom) and node.module.startswith("fourcounts"):
            imported |= {a.asname or a.name: (node.module, a.name) for a in node.names}
    for node in tree.body:
        targets = getattr(node, "targets", None) or [getattr(node, "target", node)]
        for target in targets:
            if own := getattr(target, "name", None) or getattr(target, "id", None):
                defined[own] = node
    return defined, imported


def _definition(module, name, attribute=None):
    defined, imported = _module(module)
    if name in defined:
        return module, name
    if name not in imported:
        return None
    origin, name = imported[name]
    if inspect.ismodule(inner := _member(origin, name)):
        return attribute and _definition(inner.__name__, attribute)
    return _definition(origin, name)


def _member(module, name):
    try:
        return importlib.import_module(f"{module}.{name}")
    except ModuleNotFoundError:
        return None


def _nodes(node):
    """All within a definition but its annotations, docstrings and other bare strings."""
    if not (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)):
        yield node
        hints = [getattr(node, key, None) for key in ("annotation", "returns")]
        for child in ast.iter_child_nodes(node):
            is_text = isinstance(node, ast.JoinedStr) and isinstance(child, ast.Constant)
            if not is_text and not any(child is hint for hint in hints):
                yield from _nodes(child)


def _text(node):
    match node:
        case ast.Constant(value=str(text)):
            return text
        case ast.JoinedStr(values=parts):
            return "".join(_text(part) or "X" for part in parts)
        case (
            ast.Call(func=ast.Name(id="option"), args=[ast.Constant(value=key), *_])
            | ast.Call(func=ast.Name(id="Doubt"), args=[_, _, ast.Constant(value=key), _])
        ):
            return f"Give --{key.replace('_', '-')}"
    return None


@functools.cache
def _contents(module, name):
    texts, used = [], set()
    for node in _nodes(_module(module)[0][name]):
        if (text := _text(node)) and len(text.split()) > 1:  # a lone option is no message
            texts.append(text)
        elif isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name):
            used.add(_definition(module, node.value.id, node.attr))
        elif isinstance(node, ast.Name):
            used.add(_definition(module, node.id))
    return texts, used - {None}


def messages(command):
    function = inspect.unwrap(main.commands[command].callback)
    waiting, seen = [(function.__module__, function.__name__)], set()
    while waiting:
        if (place := waiting.pop()) not in seen:
            seen.add(place)
            texts, used = _contents(*place)
            waiting += used
            yield from ((".".join(place), text) for text in texts)


def unknown_options(command, text):
    """An option after `fourcounts gate` is that command's."""
    before = text
    for other, rest in re.findall(r"fourcounts ([a-z]+)([^`\n]*)", text):
        if other in FLAGS:
            yield from set(re.findall(_OPTION, rest)) - FLAGS[other]
            before = before.replace(f"fourcounts {other}{rest}", "")
    yield from set(re.findall(_OPTION, before)) - FLAGS[command]


@pytest.mark.parametrize("command", main.commands)
def test_named_options_exist(command):
    faults = {
        f"{place}: {flag}"
        for place, text in messages(command)
        for flag in unknown_options(command, text)
    }
    if command == "score":  # it resolves paths by a `Project`, and never opens one
        faults.discard("fourcounts.base.project.Project: --project")
    assert not faults


def test_the_search_finds_messages_and_faults():
    texts = [text for _, text in messages("score")]
    assert any("--alias ANSWER=LABEL" in text for text in texts)
    assert list(
        unknown_options("show", "Give --alias, or run `fourcounts gate --baseline m`.")
    ) == ["--alias"]
