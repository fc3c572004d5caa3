from pathlib import Path

import pytest

from sfiles.code.syntax import fault_brought_by, fault_in_new_file
from tests.rig import write

BREAKS = [
    ("a.js", "function f() {\n  g(1);\n}\n", "}", ""),
    ("a.jsx", "const a = <p>R&D</p>;\nconst b = 1;\n", "= 1", "= "),
    ("a.ts", 'export type * from "./b";\nlet a: string = "x";\n', '"x"', '"x'),
    ("a.tsx", "const a = <b><i/></b>;\n", "</b>", ""),
    ("a.go", "package a\n\nfunc f() int {\n\treturn g(1)\n}\n", "g(1)", "g(1"),
    ("a.rs", "fn f() {\n    let a = 1;\n    g(a);\n}\n", "1;", "1"),
    ("A.java", "class A {\n  int f() { return 1; }\n}\n", "1;", "1"),
    ("a.c", "int f(void) {\n  return MOST;\n}\n", "}", ""),
    ("a.c", "int f(void) {\n  int a = 1;\n  return a;\n}\n", "1;", "1"),
    ("a.cpp", "namespace n {\nint f() { return 1; }\n}\n", "1; }", "1;"),
    ("A.cs", "class A {\n  int F() { return 1; }\n}\n", "F()", "F("),
    ("a.sh", "if true; then\n  echo a\nfi\n", "fi\n", ""),
    ("a.yml", "a:\n  b: ${{ c }}\n  d: 2\n", "  d", " d"),
    ("a.yaml", "a: !Ref b\n---\nc: [1]\n", "1]", "1"),
    ("a.py", "type A = int\ndef f[T](a): pass\n", "(a):", "(a)"),
    ("a.py", "def f():\n    a = f'{b}'\n", "    a", "a"),
    ("tsconfig.json", '{\n// why\n"a": 1,\n}', "1,", "[1,"),
]
MODERN = {
    "a.ts": [
        "interface A<in out T> { x: T }",
        "async function f() { await using r = open(); for (using a of b) {} }",
        'export { a } from "./a.json" with { type: "json" };',
        'import defer * as n from "a"; let a: import("a").B<string>[];',
        "abstract class A { abstract override x: number; static accessor y = 2; }",
        "const q = sql<{ a: string }>`select` satisfies Q; type F = (any) => void;",
    ],
    "a.jsx": ['const a = <a class="x" href="?a=1&b=2">Tom & Jerry</a>;', "class A { accessor x }"],
    "a.go": ["package a\nfunc f[T ~int]() { for range 10 { _ = new(42) } }"],
    "a.rs": ['unsafe extern "C" { pub safe fn f(); }', "fn f() { if let Some(a) = b && a {} }"],
    "A.java": [
        "import module java.base;\nclass A extends B { A() { check(); super(); } }",
        "class A { void f() { switch (o) { case a.B(int x) -> {} case A _, B _ -> {} } } }",
    ],
    "A.cs": ["static class E { extension(string s) { public int[] A => [1, ..b]; } }"],
    "a.c": [
        "API int f(void) { list_for_each(p, h) { g(va_arg(a, char *)); } }",
        "#ifdef A\nint f(int a) {\n#else\nint f(void) {\n#endif\n  return 1;\n}",
    ],
    "a.cpp": ["export module a;\nstruct A { void f(this A& s, B b = {}) { if consteval {} } };"],
    "a.sh": ["exec {fd}<>f; rm !(a|b); echo $((10#$a)) ${a/#\\~/$HOME}"],
    "a.py": ['a = f"{b["c"]}"', "class A[T]: ...", "try: a\nexcept B, C: pass", 'a = t"{b}"'],
    "a.yaml": ["{{- if .Values.a }}\nb: 1\n{{- end }}", "a: &b {c: 1}\nd:\n  <<: *b"],
    "tsconfig.json": ['{\n// why\n"a": [1,],\n}'],
}


@pytest.mark.parametrize(("name", "text", "old", "new"), BREAKS)
def test_a_break_is_named_with_its_line(name, text, old, new):
    broken = text.replace(old, new)
    assert "line " in fault_brought_by(Path(name), text, broken)
    assert not fault_brought_by(Path(name), broken, broken + "\n")
    assert not fault_in_new_file(Path(name), "\ufeff" + text.replace("\n", "\r\n"))


@pytest.mark.parametrize(("name", "text"), [(n, text) for n in MODERN for text in MODERN[n]])
def test_modern_syntax_is_no_fault(name, text):
    assert fault_brought_by(Path(name), "", text) == ""


async def test_the_user_is_warned(desk, shop):
    await desk.edit(write(shop / "a.go", "package a\n\nfunc f() {\n\tg(1)\n}\n"), "g(1)", "g(1")
    (warning,) = (await desk.status())["waiting"][0]["warnings"]
    assert warning.startswith("The file would no longer parse as Go: ") and "line 4" in warning
