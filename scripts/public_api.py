#!/usr/bin/env python3
"""Holds the Rust crates to their recorded public interfaces, as `cargo doc` shows them.

Run `cargo doc --no-deps -p gridhop -p gridhop-formats` first. With `--record`, additions are
written down. A line that has gone is a broken promise, and is never recorded.
"""

import html
import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CRATES = ["gridhop", "gridhop-formats"]
SIGNATURE = re.compile(
    r'<pre class="rust item-decl">(.*?)</pre>|<h([34]) class="code-header">(.*?)</h\2>'
    r'|<span id="structfield\.\w+".*?<code>(.*?)</code>',
    re.DOTALL,
)
# Every type has these, or the compiler does not promise them.
IMPLIED = re.compile(r"\b(Freeze|StructuralPartialEq|Unpin|UnsafeUnpin|(Ref)?UnwindSafe) for ")


def plain(markup: str) -> str:
    markup = re.sub(r"<summary.*?</summary>", "", markup)
    text = html.unescape(re.sub(r"<[^>]*>", "", markup.replace("<div", " <div")))
    return re.sub(r",? ?\)", ")", " ".join(text.split()).replace("( ", "("))


def signatures(page: Path) -> Iterator[str]:
    own = page.read_text(encoding="utf-8").split('id="blanket-implementations"')[0]
    in_trait = False
    for declaration, level, header, field in SIGNATURE.findall(own):
        text = plain(declaration or header or field)
        if declaration and "#[non_exhaustive]" in text:
            # It may grow, so its members count one by one.
            text = text.split(" {")[0]
        if level == "3":
            in_trait = " for " in text
        is_heading = level == "3" and text.startswith("impl") and not in_trait
        if not ((level == "4" and in_trait) or is_heading or IMPLIED.search(text)):
            yield f"{page.stem}: {text}"


def main() -> int:
    status = 0
    for crate in CRATES:
        pages = (ROOT / "target" / "doc" / crate.replace("-", "_")).glob("*.*.html")
        found = {line for page in pages for line in signatures(page)}
        sources = (ROOT / "crates" / crate / "src").rglob("*.rs")
        if sum(file.read_text(encoding="utf-8").count("doc(hidden)") for file in sources) > 1:
            print(f"{crate} hides a name outside its module `internal`: move it there")
            status = 1
        record = ROOT / "crates" / crate / "public-api.txt"
        promised = set(record.read_text(encoding="utf-8").splitlines())
        if "--record" in sys.argv and promised <= found:
            record.write_text("".join(f"{line}\n" for line in sorted(found)), encoding="utf-8")
            continue
        for line in sorted(promised - found):
            print(f"{crate} no longer has {line}")
        for line in sorted(found - promised):
            print(f"{crate} has gained {line}; if that is to last for ever, run with --record")
        print(f"{crate}: {len(promised & found)} of {len(promised)} promises kept")
        status |= promised != found
    return status


if __name__ == "__main__":
    sys.exit(main())
