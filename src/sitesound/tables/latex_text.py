"""Any text as LaTeX source that compiles with no package, under pdfLaTeX, XeLaTeX and LuaLaTeX."""

import unicodedata

# Prints the character with this hexadecimal code if the font has it, and the code itself if not.
BY_CODE = r"\sitesoundchar"
BY_CODE_DEFINITION = (
    rf'\providecommand{{{BY_CODE}}}[1]{{\ifdefined\Umathchar\iffontchar\font"#1 \symbol{{"#1}}'
    r"\else[U+#1]\fi\else[U+#1]\fi}"
)


def _in_t1(source: str) -> str:
    """LaTeX's default encoding lacks some European letters. T1 has them, and needs no package."""
    return rf"{{\fontencoding{{T1}}\selectfont{source}}}"


_GREEK_NAMES = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho sigma "
    "tau upsilon phi chi psi omega"
)
_GREEK_LETTERS = [chr(code) for code in range(0x3B1, 0x3CA) if code != 0x3C2]  # All but the final sigma.
_GREEK = {letter: "\\" + name for letter, name in zip(_GREEK_LETTERS, _GREEK_NAMES.split(), strict=True)}
_GREEK |= {letter.upper(): command.title() for letter, command in _GREEK.items()}
# TeX has no commands for the letters that look like Latin ones.
_LOOKALIKES = "\u0391\u0392\u0395\u0396\u0397\u0399\u039a\u039c\u039d\u039f\u03a1\u03a4\u03a7"
_GREEK |= {greek: rf"\mathrm{{{latin}}}" for greek, latin in zip(_LOOKALIKES, "ABEZHIKMNOPTX", strict=True)}
_GREEK |= {"\u03bf": "o", "\u03c2": r"\varsigma", "\u00b5": r"\mu"}
_GREEK_ACCENTS = {"\u0301": "acute", "\u0308": "ddot"}

_ACCENTS = {
    **{"\u0300": "`", "\u0301": "'", "\u0302": "^", "\u0303": "~", "\u0304": "=", "\u0306": "u"},
    **{"\u0307": ".", "\u0308": '"', "\u030a": "r", "\u030b": "H", "\u030c": "v", "\u0323": "d"},
    **{"\u0326": "textcommabelow", "\u0327": "c", "\u0328": "k"},
}
_CEDILLA = "\u0327"
_OGONEK = "\u0328"
_T1_LETTERS = {"đ": "dj", "Đ": "DJ", "ð": "dh", "Ð": "DH", "þ": "th", "Þ": "TH", "ŋ": "ng", "Ŋ": "NG"}
_PLAIN = {
    **{character: character for character in map(chr, range(32, 127))},
    # LaTeX knows these in every font.
    **{character: character for character in "ßæÆœŒøØłŁ¡¿°±§©®™€£…\u0131\u00d7\u2013\u2014\u2018\u2019“”"},
    **{character: "\\" + character for character in "&%$#_{}"},
    **{character: f"{{{character}}}" for character in "[]*"},  # These would extend a preceding \\.
    **{letter: _in_t1("\\" + command) for letter, command in _T1_LETTERS.items()},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "→": r"$\rightarrow$",
    "²": r"\textsuperscript{2}",
    "³": r"\textsuperscript{3}",
}


def _spelt(character: str) -> str | None:
    """The character in LaTeX's own fonts, if they have it."""
    if character in _PLAIN:
        return _PLAIN[character]
    base, *marks = list(unicodedata.normalize("NFD", character))
    if base in _GREEK and set(marks) <= _GREEK_ACCENTS.keys():
        source = _GREEK[base]
        for mark in marks:
            source = rf"\{_GREEK_ACCENTS[mark]}{{{source}}}"
        return f"${source}$"
    if marks == [_CEDILLA] and base.lower() not in "cgklnrst":  # XeLaTeX's font has no others.
        return None
    if base.isascii() and base.isalpha() and len(marks) == 1 and marks[0] in _ACCENTS:
        source = rf"\{_ACCENTS[marks[0]]}{{{base}}}"
        return _in_t1(source) if marks[0] == _OGONEK else source
    return None


def latex_text(text: str) -> str:
    characters = unicodedata.normalize("NFC", text)
    return "".join(_spelt(character) or rf"{BY_CODE}{{{ord(character):04X}}}" for character in characters)


def needing_a_font(text: str) -> list[str]:
    """The characters that show only as their codes, unless the document's font has them."""
    return sorted(character for character in set(unicodedata.normalize("NFC", text)) if not _spelt(character))
