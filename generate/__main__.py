"""./run generate"""

from generate import ROOT, files

for path, text in files():
    if not path.exists() or path.read_text(encoding="utf-8") != text:
        path.write_text(text, encoding="utf-8")
        print("Wrote", path.relative_to(ROOT))
