"""Uses the shared library from Python. The arguments are the library and the compiled hunter.htn."""

from __future__ import annotations

import ctypes
import sys
import unittest
from ctypes import CFUNCTYPE, POINTER, Structure, byref, c_char_p, c_float, c_int32, c_int64, c_size_t, c_uint8
from ctypes import c_uint32, c_uint64, c_void_p
from pathlib import Path

NOT_FOUND, WRONG_TYPE, STALE, NULL = 6, 7, 8, 100
INT = 1
RUNNING, SUCCESS = 0, 1
NO_BUDGET = c_uint64(2**64 - 1)


class Text(Structure):
    _fields_ = [("data", c_void_p), ("size", c_size_t)]

    def __str__(self) -> str:
        return ctypes.string_at(self.data, self.size).decode()


class Value(Structure):
    # A plain field stands for the union, since ctypes cannot pass one by value.
    _fields_ = [("kind", c_uint8), ("bits", c_int32), ("generation", c_uint32)]


class Values(Structure):
    _fields_ = [("data", POINTER(Value)), ("count", c_size_t)]


class Loadout(Structure):
    _fields_ = [("agent", c_char_p), ("skills", c_void_p), ("skill_count", c_size_t), ("weights", c_void_p),
                ("weight_count", c_size_t)]


class Query(Structure):
    _fields_ = [("task", c_uint32), ("first", c_int32), ("arguments", Values), ("seed", c_uint64),
                ("work_limit", c_uint64), ("details", c_int32)]


class Plan(Structure):
    _fields_ = [("status", c_int32), ("fallback", c_int64), ("penalty", c_int64), ("cost", c_int64),
                ("steps", c_void_p), ("step_count", c_size_t), ("details", c_void_p), ("node_count", c_size_t),
                ("preference_count", c_size_t)]


class Step(Structure):
    _fields_ = [("name", Text), ("task", c_uint32), ("arguments", Values)]


class Node(Structure):
    _fields_ = [("name", Text), ("task", c_uint32), ("depth", c_uint32), ("arguments", Values), ("method", Text),
                ("picks", Values), ("cost", c_int64)]


class Type(Structure):
    _fields_ = [("kind", c_int32), ("name", Text)]


class VarInfo(Structure):
    _fields_ = [("name", Text), ("var", c_uint32), ("shared", c_int32), ("type", Type), ("index_count", c_size_t)]


class TaskInfo(Structure):
    _fields_ = [("name", Text), ("task", c_uint32), ("primitive", c_int32), ("parameter_count", c_size_t)]


class ActionCall(Structure):
    _fields_ = [("agent", c_uint64), ("serial", c_uint32), ("dt", c_float), ("agent_user", c_uint64), ("name", Text),
                ("arguments", Values), ("memory", c_uint64)]


ActionCallback = CFUNCTYPE(c_int32, c_void_p, POINTER(ActionCall))
Write = CFUNCTYPE(None, c_void_p, c_void_p, c_size_t)


class Action(Structure):
    _fields_ = [("start", ActionCallback), ("tick", ActionCallback), ("abort", c_void_p), ("user", c_void_p)]


class Vec3(Structure):
    _fields_ = [("x", c_float), ("y", c_float), ("z", c_float)]


class Cell(Structure):
    _fields_ = [("column", c_int32), ("row", c_int32)]


class Terrain(Structure):
    _fields_ = [("walkable", c_int32), ("blocks_sight", c_int32), ("cost", c_float)]


class GridOptions(Structure):
    _fields_ = [("width", c_int32), ("height", c_int32), ("cell_size", c_float), ("origin", Vec3), ("up", c_int32)]


class DandoriError(Exception):
    def __init__(self, code: int, message: str) -> None:
        super().__init__(message)
        self.code = code


shared_library = ctypes.CDLL(sys.argv[1])
shared_library.dandori_last_error.restype = c_char_p
NO_INDEX = (None, c_size_t(0))


def call(name: str, *arguments: object) -> None:
    code = getattr(shared_library, f"dandori_{name}")(*arguments)
    if code != 0:
        raise DandoriError(code, shared_library.dandori_last_error().decode())


class HunterTest(unittest.TestCase):
    def make(self, name: str, *arguments: object) -> c_uint64:
        handle = c_uint64()
        call(name, *arguments, byref(handle))
        self.addCleanup(call, "destroy", handle)
        return handle

    def find(self, kind: str, name: bytes) -> c_uint32:
        found = c_uint32()
        call(f"domain_{kind}", self.domain, name, byref(found))
        return found

    def name_of(self, value: Value) -> str:
        text = Text()
        call("library_name", self.library, value, byref(text))
        return str(text)

    def attack(self, _user: int, pointer: ctypes._Pointer[ActionCall]) -> int:
        action = pointer.contents
        prey, style = (self.name_of(value) for value in action.arguments.data[:action.arguments.count])
        self.log.append(f"{style} {prey} {action.memory}")
        action.memory += 1
        return SUCCESS if action.memory == 3 else RUNNING

    def setUp(self) -> None:
        self.log: list[str] = []
        module = Path(sys.argv[2]).read_bytes()
        self.library = self.make("library_create", None)
        call("library_add", self.library, module, c_size_t(len(module)), None)
        call("library_declare", self.library, b"Prey", "鹿".encode())
        # The callback has to live as long as the library.
        self.callback = ActionCallback(self.attack)
        call("library_bind_action", self.library, b"Attack", byref(Action(self.callback, self.callback)))
        self.domain = self.make("library_link", self.library, byref(Loadout(b"Hunter")))
        self.world = self.make("world_create", self.library)
        self.deer = Value()
        call("library_object", self.library, "鹿".encode(), byref(self.deer))

    def test_plans(self) -> None:
        state = self.make("state_create", self.domain, self.world, c_uint64(0))
        planner = self.make("planner_create", self.library, c_size_t(0))
        query = Query(task=self.find("task", b"hunt"), arguments=Values(ctypes.pointer(self.deer), 1))
        for arrows, expected in [(1, ("shoot", "鹿", 1000)), (0, ("stalk", "鹿", 3000))]:
            plan, step = Plan(), Step()
            call("set", state, self.find("var", b"arrows"), *NO_INDEX, Value(INT, arrows))
            call("planner_find", planner, state, byref(query), byref(plan))
            call("plan_step", byref(plan), c_size_t(0), byref(step))
            self.assertEqual((str(step.name), self.name_of(step.arguments.data[0]), plan.cost), expected)

    def test_reads_the_tree(self) -> None:
        state = self.make("state_create", self.domain, self.world, c_uint64(0))
        planner = self.make("planner_create", self.library, c_size_t(0))
        query = Query(task=self.find("task", b"hunt"), arguments=Values(ctypes.pointer(self.deer), 1), details=1)
        plan, node, tree = Plan(), Node(), []
        call("planner_find", planner, state, byref(query), byref(plan))
        for index in range(plan.node_count):
            call("plan_node", byref(plan), c_size_t(index), byref(node))
            tree.append((node.depth, str(node.name), str(node.method), node.cost))
        self.assertEqual(tree, [(0, "hunt", "hunt.far", 0), (1, "shoot", "", 1000)])

    def test_lists_the_declarations(self) -> None:
        def listed(name: str, item: type[Structure]) -> list[Structure]:
            count = c_size_t()
            call(name, self.domain, None, c_size_t(0), byref(count))
            items = (item * count.value)()
            call(name, self.domain, items, count, byref(count))
            return list(items)

        self.assertEqual([f"{var.name}: {var.type.name}" for var in listed("domain_vars", VarInfo)],
                         ["weight: float", "weapon: Weapon", "arrows: int", "target: Prey"])
        self.assertEqual([(str(task.name), task.primitive) for task in listed("domain_tasks", TaskInfo)],
                         [("shoot", 1), ("stalk", 1), ("hunt", 0)])

    def test_an_agent_goes_on_from_a_save(self) -> None:
        crowd = self.make("crowd_create", self.world, None)
        agent = c_uint64()
        call("crowd_add", crowd, self.domain, c_uint64(0), c_uint64(0), byref(agent))
        call("agent_set", crowd, agent, self.find("var", b"target"), *NO_INDEX, self.deer)

        def tick(times: int) -> None:
            for _ in range(times):
                call("crowd_tick", crowd, c_float(0.1), NO_BUDGET, None)

        tick(2)
        saves: list[bytes] = []
        everything = (self.world, byref(crowd), c_size_t(1))
        call("save", *everything, Write(lambda _, data, size: saves.append(ctypes.string_at(data, size))), None)
        tick(5)
        self.assertEqual(self.log, ["shoot 鹿 0", "shoot 鹿 1", "shoot 鹿 2"])
        call("restore", *everything, saves[0], c_size_t(len(saves[0])), None, None)
        tick(5)
        self.assertEqual(self.log[3:], ["shoot 鹿 2"])

    def test_a_path_goes_round_a_wall(self) -> None:
        grid = self.make("grid_create", self.library, byref(GridOptions(2, 2)))
        call("grid_set", grid, Cell(1, 0), Terrain(0, 1))
        finder = self.make("path_finder_create", grid)
        corners, count = (Vec3 * 4)(), c_size_t()
        call("path_finder_path", finder, Vec3(0.5, 0, 0.5), Vec3(1.5, 0, 1.5), corners, c_size_t(4), byref(count))
        self.assertEqual([(place.x, place.z) for place in corners[:count.value]], [(0.5, 1.5), (1.5, 1.5)])

    def test_mistakes_are_errors(self) -> None:
        gone = c_uint64()
        call("library_create", None, byref(gone))
        call("destroy", gone)
        for handle, code in [(gone, STALE), (c_uint64(0), NULL), (self.world, WRONG_TYPE), (self.domain, NOT_FOUND)]:
            with self.assertRaises(DandoriError) as raised:
                call("domain_var", handle, b"arows", byref(c_uint32()))
            self.assertEqual(raised.exception.code, code)
        self.assertIn("'arows'", str(raised.exception))


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
