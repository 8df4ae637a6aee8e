#!/usr/bin/env python3
"""Runs each release's own tests, examples and documented examples against today's code.

They come from git, and are laid out under target/releases. Run `scripts/test` first: this uses the
Python package that it installs in .venv. `release_changes.toml` lists every line that is altered.
"""

import ast
import os
import re
import shutil
import subprocess
import sys
import textwrap
import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CRATES = ["gridhop", "gridhop-formats", "gridhop-cli"]
# What the releases' tests use beside gridhop.
OTHERS = ["anstream", "base64", "fastrand", "flate2", "png", "ruzstd", "serde_json", "tempfile"]


def export(commit: str, tree: Path) -> None:
    shutil.rmtree(tree, ignore_errors=True)
    tree.mkdir(parents=True)
    archive = subprocess.run(["git", "archive", commit], cwd=ROOT, stdout=subprocess.PIPE)
    if archive.returncode:
        sys.exit(f"this clone lacks the release's commit {commit}: run git fetch --unshallow")
    subprocess.run(["tar", "-xmC", tree], input=archive.stdout, check=True)


def apply(changes: list[dict[str, str]], tree: Path) -> None:
    for change in changes:
        file = tree / change["file"]
        text = file.read_text(encoding="utf-8")
        if text.count(change["old"]) != 1:
            sys.exit(f"{change['file']} must hold this exactly once: {change['old']}")
        print(f"altered in {change['file']}: {change['why']}")
        file.write_text(text.replace(change["old"], change["new"]), encoding="utf-8")


def rust_examples(sources: Path) -> str:
    """The code blocks of all doc comments."""
    text = "\n".join(file.read_text(encoding="utf-8") for file in sorted(sources.rglob("*.rs")))
    docs = "\n".join(re.findall(r"^\s*//[/!] ?(.*)$", text, re.MULTILINE))
    return "\n\n".join(re.findall(r"^```.*?^```$", docs, re.MULTILINE | re.DOTALL))


def swap_rust(tree: Path) -> None:
    """Leaves each crate its tests and examples, as a package that depends on today's crates."""
    locked = tomllib.loads((tree / "Cargo.lock").read_text())["package"]
    versions = {package["name"]: package["version"] for package in locked}
    needs = [f"{name} = {{ path = '{ROOT / 'crates' / name}' }}" for name in CRATES]
    needs += [f"{name} = '{versions[name]}'" for name in OTHERS]
    for name in CRATES:
        crate, sources = tree / "crates" / name, tree / "crates" / name / "src"
        old = tomllib.loads((crate / "Cargo.toml").read_text())
        (crate / "examples.md").write_text(rust_examples(sources) + "\n", encoding="utf-8")
        pages = ["../examples.md"]
        pages += re.findall(r'include_str!\("(.*\.md)"\)', (sources / "lib.rs").read_text("utf-8"))
        main = (sources / "main.rs").read_text() if "bin" in old else None
        shutil.rmtree(sources)
        sources.mkdir()
        (sources / "lib.rs").write_text("".join(f'#![doc = include_str!("{p}")]\n' for p in pages))
        features = list(old.get("features", {}).get("default", []))
        manifest = ["[package]", f"name = 'released-{name}'", "edition = '2024'"]
        manifest += ["[features]", f"default = {features}", *(f"{it} = []" for it in features)]
        manifest += ["[dependencies]", *needs]
        if main:
            (sources / "main.rs").write_text(main)
            manifest += ["[[bin]]", "name = 'gridhop'", "path = 'src/main.rs'"]
        (crate / "Cargo.toml").write_text("\n".join(manifest) + "\n")
    # With today's profiles and versions, most of what has been built serves again.
    today = (ROOT / "Cargo.toml").read_text()
    members = [f"crates/{name}" for name in CRATES]
    workspace = f"[workspace]\nresolver = '3'\nmembers = {members}\n"
    (tree / "Cargo.toml").write_text(workspace + today[today.index("[profile.") :])
    shutil.copy(ROOT / "Cargo.lock", tree)


def swap_python(tree: Path) -> None:
    """Removes the package, so that today's is imported, and keeps its docstrings as a page."""
    kinds = (ast.Module, ast.ClassDef, ast.FunctionDef)
    modules = sorted((tree / "python" / "gridhop").glob("*.py"))
    nodes = [node for file in modules for node in ast.walk(ast.parse(file.read_bytes()))]
    docs = [ast.get_docstring(node) or "" for node in nodes if isinstance(node, kinds)]
    page = [">>> import gridhop, pathlib, numpy as np", *map(textwrap.dedent, docs)]
    (tree / "docstrings.md").write_text("\n\n".join(page), encoding="utf-8")
    for package in ["gridhop", "_gridhop_command"]:
        shutil.rmtree(tree / "python" / package)


def main() -> int:
    releases = tomllib.loads((ROOT / "scripts" / "release_changes.toml").read_text("utf-8"))
    venv, status = ROOT / ".venv" / "bin", 0
    # GRIDHOP_PROMISE lets the command have more flags than the release had, but none fewer.
    env = {"CARGO_TARGET_DIR": str(ROOT / "target"), **os.environ, "GRIDHOP_PROMISE": "1"}
    env["PATH"] = f"{venv}{os.pathsep}{env['PATH']}"
    for version, release in releases.items():
        tree = ROOT / "target" / "releases" / version
        export(release["commit"], tree)
        apply(release["changes"], tree)
        swap_rust(tree)
        swap_python(tree)
        examples = sorted(tree.glob("crates/gridhop/examples/*.rs"))
        for command in [
            ["cargo", "test", "--quiet", "--no-fail-fast"],
            *(["cargo", "run", "--quiet", "--example", example.stem] for example in examples),
            # The stubs describe a private module.
            [str(venv / "python"), "-m", "pytest", "--quiet", "-k", "not test_stubs_and"],
        ]:
            if subprocess.run(command, cwd=tree, env=env).returncode:
                print(f"FAILED for release {version}: {' '.join(command)}", flush=True)
                status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
