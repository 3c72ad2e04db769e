"""Expands a template into contracts, under one program's choices."""

import re
from collections.abc import Callable

from benchmark.spellings import macros, storage
from benchmark.spellings.catalogue import AXES, AXIS_OF_MACRO, HELPERS
from benchmark.spellings.choices import Choices
from benchmark.spellings.scope import Scope, add

KEY = r"\[((?:[^\[\]]|\[\w+\])+)\]"
VARIABLE = re.compile(rf"\$(\w+)((?:{KEY})*)")
ASSIGNMENT = re.compile(rf"{VARIABLE.pattern} (?P<operator>[+-]?)= (?P<value>.*);")
DECLARATION = re.compile(r"^(contract|interface) (\w+)(?: is (\w+))? \{\n(.*?)^\}", re.MULTILINE | re.DOTALL)
MEMBER = re.compile(r"^    (?:function [^\n]*\{\n.*?^    \}|\S[^\n]*)", re.MULTILINE | re.DOTALL)

# The helpers axis: the kind of scope that holds them, their visibility, and what precedes their names.
HOMES = {
    "same-contract": (None, "private", "_"),
    "base-contract": ("abstract contract", "internal", "_"),
    "library": ("library", "internal", ""),
    "attached-library": ("library", "internal", ""),
    "linked-library": ("library", "public", ""),
    "free-functions": ("", "", ""),
}
HOME = "Utils"


class Writer:
    def __init__(self, choices: Choices) -> None:
        self.choices = choices
        self.scopes: dict[str, Scope] = {}
        # The packages to prefer where two declare the same name.
        self.preferred: list[str] = []
        self.scope = Scope("", "")
        # The statements that must open the current function, and precede the current statement.
        self.opening: list[str] = []
        self._before: list[str] = []
        self._locals = 0
        self._primitives: dict[str, Callable[..., str | None]] = {
            "holds": self._holds,
            "initially": self._initially,
            "at": self._at,
            "address": self._address,
            "byRole": lambda name, *arguments: self._evaluate(_role(arguments[0]) + name, list(arguments)),
            "cached": self._cached,
            "helper": self._helper,
            "constant": self._constant,
            "using": lambda library, type_: add(self.scope.usings, f"using {library} for {type_};"),
            "from": lambda package: add(self.preferred, package),
            "before": lambda statement: self._before.append(statement),
        }

    def write(self, template: str) -> None:
        for keyword, name, base, body in DECLARATION.findall(template):
            self.scope = self.scopes[name] = Scope(name, keyword, [base] if base else [])
            for member in MEMBER.findall(body):
                if member.lstrip().startswith("function"):
                    self.scope.functions.append(self._function(member))
                elif text := self._expand(member):
                    self.scope.members.append(text)

    def companion(self, suffix: str, keyword: str) -> Scope:
        name = self.scope.name + suffix
        return self.scopes.setdefault(name, Scope(name, keyword))

    def _function(self, text: str) -> str:
        outer = self.opening, self._before
        self.opening = []
        header, *lines = text.strip().splitlines()
        body = [statement for line in lines for statement in self._statement(line.strip())]
        written = "\n".join((header, *self.opening, *body))
        self.opening, self._before = outer
        return written

    def _statement(self, line: str) -> list[str]:
        self._before = []
        if match := ASSIGNMENT.fullmatch(line):
            access, operator = self._access(match), match["operator"]
            value = self._expand(self._reads(match["value"]))
            if operator and access.is_place and self._expand("@hasOperators"):
                return [*self._before, f"{access.read} {operator}= {value};"]
            if operator:
                value = self._evaluate("add" if operator == "+" else "sub", [access.read, value])
            line = access.write.format(value)
        else:
            line = self._expand(self._reads(line))
        return [*self._before, line]

    def _reads(self, text: str) -> str:
        return VARIABLE.sub(lambda match: self._access(match).read, text)

    def _access(self, match: re.Match[str]) -> storage.Access:
        slot = storage.Slot(match[1], tuple(map(self._expand, re.findall(KEY, match[2]))))
        return storage.STYLES[self.choices.of("storage", storage.STYLES)](self, slot)

    def _expand(self, text: str) -> str:
        return macros.expand(text, self._evaluate)

    def _evaluate(self, name: str, arguments: list[str]) -> str:
        if name in self._primitives:
            return self._primitives[name](*arguments) or ""
        axis = AXIS_OF_MACRO[name]
        body = AXES[axis][self.choices.of(axis, AXES[axis])][name]
        if "#n" in body:
            self._locals += 1
            body = body.replace("#n", str(self._locals))
        return self._expand(macros.substitute(body, arguments))

    def _holds(self, *names: str) -> None:
        for name in names:
            type_ = self.scope.handles[name] = self._evaluate("handleType", [self._interface(name)])
            self.scope.members.append(f"{type_} public {self._expand('@mutability')} {name};")
            self.scope.parameters.append(f"{type_} {name}_")
            self.scope.constructor.append(f"{name} = {name}_;")

    def _initially(self, statement: str) -> None:
        self.opening = []
        statements = self._statement(f"{statement};")
        for line in (*self.opening, *statements):
            add(self.scope.constructor, line)

    def _interface(self, name: str) -> str:
        return self._evaluate(f"{_role(name)}Interface", [])

    def _is_typed(self, name: str) -> bool:
        return self.scope.handles.get(name, "address") != "address"

    def _at(self, name: str) -> str:
        return name if self._is_typed(name) else f"{self._interface(name)}({name})"

    def _address(self, name: str) -> str:
        return f"address({name})" if self._is_typed(name) else name

    def _cached(self, type_: str, suffix: str, macro: str, source: str) -> str:
        """What `macro` gives for `source`, stored when that is set or, if it varies, when it is listed."""
        scope = self.scope
        if source in scope.handles:
            add(scope.members, f"{type_} public {self._expand('@mutability')} {source}{suffix};")
            add(scope.constructor, f"{source}{suffix} = {self._evaluate(macro, [source])};")
            return source + suffix
        role = _role(source)
        add(scope.members, f"mapping(address => {type_}) public {role}{suffix};")
        store = f"{role}{suffix}[{role}] = {self._evaluate(macro, [role])};"
        scope.extend(f"function list{role.title()}(address {role}) external", store)
        return f"{role}{suffix}[{source}]"

    def _home(self) -> tuple[Scope, str, str]:
        """The scope of the helpers, their visibility, and how the current scope names its members."""
        keyword, visibility, _ = HOMES[self.choices.of("helpers", HOMES)]
        if keyword is None:
            return self.scope, visibility, ""
        home = self.scopes.setdefault(HOME, Scope(HOME, keyword))
        if keyword == "abstract contract" and home is not self.scope:
            add(self.scope.bases, HOME)
        return home, visibility, f"{HOME}." if keyword == "library" and home is not self.scope else ""

    def _constant(self, name: str, value: str) -> str:
        home, _, qualifier = self._home()
        add(home.members, f"uint256 constant {name} = {value};")
        return qualifier + name

    def _helper(self, name: str, *arguments: str) -> str:
        home, visibility, qualifier = self._home()
        style = self.choices.made["helpers"]
        template, name = HELPERS[name], HOMES[style][2] + name
        if not any(function.startswith(f"function {name}(") for function in home.functions):
            text = re.sub(r"function \w+(\(.*?\))", rf"function {name}\1 {visibility}", template, count=1)
            caller, self.scope = self.scope, home
            home.functions.append(self._function(text))
            self.scope = caller
        if style == "attached-library" and qualifier and re.match(r"function \w+\(uint256", template):
            add(self.scope.usings, f"using {HOME} for uint256;")
            return f"{macros.operand(arguments[0], is_receiver=True)}.{name}({', '.join(arguments[1:])})"
        return f"{qualifier}{name}({', '.join(arguments)})"


def _role(name: str) -> str:
    """A template says by a variable's name what it points to."""
    return next((role for role in ("feed", "vault") if role in name.lower()), "token")
