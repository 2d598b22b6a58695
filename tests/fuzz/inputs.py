"""Inputs that are nearly right, and ones that are nothing like it."""

import re

from hypothesis import strategies as st

AWKWARD = (
    *("", " ", "\n", "\r", "\t", "\0", "\ufeff", "\u202e", "\ue000", "😀", "İ", "٣", "²", "½", "−"),
    *(
        "0",
        "-1",
        "-0",
        "1.5",
        "1,5",
        "1.2.3e5",
        "1e999",
        "1e-999",
        "1e300",
        "1_0",
        "0x1f",
        "9" * 400,
    ),
    *("nan", "inf", "null", "true", "[]", "{}", "[[1]]", "<script>", "&amp;", "%", "%ff", "%00"),
    *"\"'\\&=,;:|#*$(){}[]",
)


@st.composite
def mutated(draw, valid, words=()):
    """One of the valid texts, after a few of its tokens are changed, repeated, moved or lost."""
    tokens = re.findall(r"[\w.]+|.", draw(st.sampled_from(valid)), re.DOTALL)
    new = st.sampled_from([*words, *AWKWARD]) | st.sampled_from(tokens)
    for _ in range(draw(st.integers(1, 3))):
        # Drawn evenly: Hypothesis's own integers crowd at the start.
        at = draw(st.randoms(use_true_random=True)).randrange(len(tokens) + 1)
        match draw(st.sampled_from(["swap", "swap", "swap", "insert", "lose", "repeat", "cut"])):
            case "swap":
                tokens[at : at + 1] = [draw(new)]
            case "insert":
                tokens.insert(at, draw(new))
            case "lose":
                del tokens[at : at + draw(st.integers(1, 5))]
            case "repeat":
                tokens[at:at] = tokens[at : at + draw(st.integers(1, 4))] * draw(st.integers(1, 40))
            case "cut":
                del tokens[at:]
    return "".join(tokens)


def texts(valid, words=()):
    """Mostly mutations; also strings of the format's own words, and any text at all."""
    soup = st.lists(st.sampled_from([*words, *AWKWARD]), max_size=12).map("".join)
    return st.sampled_from([*[mutated(valid, words)] * 4, soup, st.text()]).flatmap(lambda s: s)


@st.composite
def corrupted(draw, valid):
    """Bytes with a few of them changed, and perhaps the end lost."""
    content, draws = bytearray(draw(st.sampled_from(valid))), draw(st.randoms(use_true_random=True))
    for _ in range(draw(st.integers(1, 4))):
        content[draws.randrange(len(content))] = draws.randrange(256)
    return bytes(content[: draws.choice([None, None, None, draws.randrange(len(content))])])


JSON = st.recursive(
    st.none()
    | st.booleans()
    | st.sampled_from([0, 1, 2, -1, 10**400, 0.5, 1e300, float("inf"), float("nan"), *AWKWARD]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from("xy"), inner),
    max_leaves=5,
)
