from hypothesis import given
from hypothesis import strategies as st

from lcs_tui.core import ternary
from lcs_tui.core.bits import bits_text, new_bits, to_bits, words_for

WIDTHS = st.sampled_from([1, 5, 63, 64, 65, 130])


def strings(alphabet, width):
    return st.text(alphabet, min_size=width, max_size=width)


def compile_pattern(text):
    return ternary.to_genome([text], words_for(len(text)))


@given(st.data(), WIDTHS)
def test_patterns_agree_with_their_text(data, width):
    pattern, bits = data.draw(strings("01####", width)), data.draw(strings("01", width))
    compiled, filled = compile_pattern(pattern), new_bits(width)
    assert ternary.genome_text(compiled, 1, width) == (pattern,)
    assert ternary.specified(compiled) == width - pattern.count("#")
    assert ternary.matches(compiled, to_bits(bits)) == all(p in ("#", b) for p, b in zip(pattern, bits, strict=True))
    ternary.pass_through(compiled, to_bits(bits), filled)
    assert bits_text(filled, width) == "".join(b if p == "#" else p for p, b in zip(pattern, bits, strict=True))
    assert ternary.matches(compiled, filled)


@given(st.data(), WIDTHS)
def test_more_general_means_strictly_more(data, width):
    specific = data.draw(strings("01#", width))
    changes = data.draw(st.dictionaries(st.integers(0, width - 1), st.sampled_from("01##"), max_size=3))
    general = "".join(changes.get(place, symbol) for place, symbol in enumerate(specific))
    expected = general != specific and all(g in ("#", s) for g, s in zip(general, specific, strict=True))
    assert ternary.is_more_general(compile_pattern(general), compile_pattern(specific)) == expected


@given(st.data(), WIDTHS)
def test_splicing_takes_just_the_marked_span(data, width):
    mother, father = data.draw(strings("01#", width)), data.draw(strings("01#", width))
    start, stop = sorted(data.draw(st.tuples(st.integers(0, width), st.integers(0, width))))
    child, mask = compile_pattern(mother), compile_pattern("#" * width)
    ternary.mark_span(mask, start, stop)
    ternary.splice(child, compile_pattern(father), mask)
    assert ternary.genome_text(child, 1, width) == (mother[:start] + father[start:stop] + mother[stop:],)
