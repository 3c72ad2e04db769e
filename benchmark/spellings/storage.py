"""The storage axis: where a template's `$name` and `$name[address]...` are kept."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from benchmark.spellings.scope import Scope, add, block

if TYPE_CHECKING:
    from benchmark.spellings.writer import Writer

KEYS = ("a", "b")


@dataclass(frozen=True)
class Slot:
    name: str
    keys: tuple[str, ...]

    @property
    def path(self) -> str:
        return self.name + "".join(f"[{key}]" for key in self.keys)

    @property
    def title(self) -> str:
        return self.name[0].upper() + self.name[1:]

    def type(self, number: str = "uint256") -> str:
        return "mapping(address => " * len(self.keys) + number + ")" * len(self.keys)


@dataclass(frozen=True)
class Access:
    """In `write`, `{}` stands for the value."""

    read: str
    write: str
    # Whether `+=` and `-=` work on `read`.
    is_place: bool = False


def _place(text: str) -> Access:
    return Access(text, f"{text} = {{}};", is_place=True)


def _plain(writer: "Writer", slot: Slot) -> Access:
    add(writer.scope.members, f"{slot.type()} public {slot.name};")
    return _place(slot.path)


def _inherited(writer: "Writer", slot: Slot) -> Access:
    base = writer.companion("Storage", "abstract contract")
    add(writer.scope.bases, base.name)
    add(base.members, f"{slot.type()} internal {slot.name};")
    return _place(slot.path)


def _narrow(writer: "Writer", slot: Slot) -> Access:
    add(writer.scope.members, f"{slot.type('uint128')} public {slot.name};")
    return Access(f"uint256({slot.path})", f"{slot.path} = SafeCast.toUint128({{}});")


def _struct(writer: "Writer", slot: Slot) -> Access:
    writer.scope.extend("struct State", f"{slot.type()} {slot.name};")
    add(writer.scope.members, "State internal state;")
    return _place(f"state.{slot.path}")


def _records(writer: "Writer", slot: Slot) -> Access:
    """A mapping of structs, for what has a key."""
    if not slot.keys:
        return _struct(writer, slot)
    struct, table = (("Account", "accounts"), ("Position", "positions"))[len(slot.keys) - 1]
    writer.scope.extend(f"struct {struct}", f"uint256 {slot.name};")
    add(writer.scope.members, f"{slot.type(struct)} internal {table};")
    return _place(f"{Slot(table, slot.keys).path}.{slot.name}")


def _layout(scope: Scope, slot: Slot, getter: str) -> None:
    scope.extend("struct Layout", f"{slot.type()} {slot.name};")
    add(scope.members, f'bytes32 private constant LOCATION = keccak256("storage.{scope.name}");')
    body = ["bytes32 location = LOCATION;", "assembly {", "$.slot := location", "}"]
    add(scope.functions, block(f"function {getter}() internal pure returns (Layout storage $)", body))


def _namespaced(writer: "Writer", slot: Slot) -> Access:
    _layout(writer.scope, slot, "_layout")
    add(writer.opening, "Layout storage $ = _layout();")
    return _place(f"$.{slot.path}")


def _diamond(writer: "Writer", slot: Slot) -> Access:
    library = writer.companion("Storage", "library")
    _layout(library, slot, "layout")
    return _place(f"{library.name}.layout().{slot.path}")


def _accessors(scope: Scope, slot: Slot, visibility: str, *, prefix: str = "", receiver: str = "") -> None:
    """A getter and a setter. `receiver` is the type of a first parameter that holds the variable."""
    keys = KEYS[: len(slot.keys)]
    parameters = [f"{receiver} self"] * bool(receiver) + [f"address {key}" for key in keys]
    place = "self." * bool(receiver) + Slot(slot.name, keys).path
    getter = f"function {prefix}get{slot.title}({', '.join(parameters)}) {visibility} view returns (uint256)"
    setter = f"function {prefix}set{slot.title}({', '.join([*parameters, 'uint256 value'])}) {visibility}"
    add(scope.functions, block(getter, [f"return {place};"]))
    add(scope.functions, block(setter, [f"{place} = value;"]))


def _calls(prefix: str, slot: Slot) -> Access:
    return Access(
        f"{prefix}get{slot.title}({', '.join(slot.keys)})",
        f"{prefix}set{slot.title}({', '.join((*slot.keys, '{}'))});",
    )


def _accessor(writer: "Writer", slot: Slot) -> Access:
    add(writer.scope.members, f"{slot.type()} private {slot.name};")
    _accessors(writer.scope, slot, "internal", prefix="_")
    return _calls("_", slot)


def _library(writer: "Writer", slot: Slot) -> Access:
    library = writer.companion("Book", "library")
    library.extend("struct Data", f"{slot.type()} {slot.name};")
    _accessors(library, slot, "internal", receiver="Data storage")
    add(writer.scope.usings, f"using {library.name} for {library.name}.Data;")
    add(writer.scope.members, f"{library.name}.Data internal book;")
    return _calls("book.", slot)


def _outside(writer: "Writer") -> Scope:
    store = writer.companion("Store", "contract")
    add(writer.scope.members, f"{store.name} public immutable store;")
    add(writer.scope.parameters, f"{store.name} store_")
    add(writer.scope.constructor, "store = store_;")
    return store


def _external(writer: "Writer", slot: Slot) -> Access:
    store = _outside(writer)
    add(store.members, f"{slot.type()} private {slot.name};")
    _accessors(store, slot, "external")
    return _calls("store.", slot)


def _key_value(writer: "Writer", slot: Slot) -> Access:
    store = _outside(writer)
    add(store.members, "mapping(bytes32 => uint256) private numbers;")
    store.extend("function getUint(bytes32 key) external view returns (uint256)", "return numbers[key];")
    store.extend("function setUint(bytes32 key, uint256 value) external", "numbers[key] = value;")
    label = f'"{slot.name}"'
    key = f"keccak256(abi.encodePacked({', '.join((label, *slot.keys))}))"
    key = key if slot.keys else f"keccak256({label})"
    return Access(f"store.getUint({key})", f"store.setUint({key}, {{}});")


STYLES: dict[str, Callable[["Writer", Slot], Access]] = {
    "plain": _plain,
    "inherited": _inherited,
    "narrow": _narrow,
    "struct": _struct,
    "records": _records,
    "namespaced": _namespaced,
    "diamond": _diamond,
    "accessor": _accessor,
    "library": _library,
    "external": _external,
    "key-value": _key_value,
}
