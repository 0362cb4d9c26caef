from sidecar.hook.limit import MAX_BYTES, within_limit


def test_a_text_that_fits_is_left_alone():
    assert within_limit("é" * (MAX_BYTES // 2)) == "é" * (MAX_BYTES // 2)


def test_a_text_of_few_characters_and_many_bytes_loses_whole_lines_and_says_so():
    lines = [f"{number} {'界' * 50}" for number in range(100)]
    *kept, note, last = (cut := within_limit("\n".join(lines))).splitlines()
    assert len(cut.encode()) <= MAX_BYTES
    assert (kept, last) == (lines[: len(kept)], lines[-1])
    assert note == f"[Lines left out for length: {99 - len(kept)}]"
