import random

from store.code.analysis.communities import communities, file_links
from tests.support.indexing import indexed, refresh
from tests.support.projects import write_files


def tangled_files():
    """Links at random, so that many divisions are about as good as the best."""
    chance = random.Random(1)
    uses = {n: chance.sample([other for other in range(40) if other != n], 3) for n in range(40)}
    return [f"--- m{n}.py\n" + "".join(f"import m{other}\n" for other in others) for n, others in uses.items()]


def divided(reader):
    return [(part.title, {file.path for file in part.files}) for part in communities(reader, file_links(reader))]


def test_communities_do_not_depend_on_the_order_in_which_files_were_indexed(tmp_path):
    files = tangled_files()
    at_once = indexed(tmp_path / "a", "".join(files))
    in_steps = indexed(tmp_path / "b", "".join(files[20:]))
    write_files(in_steps.project.root, "".join(files[:20]))
    refresh(in_steps.project)
    assert len(divided(at_once)) > 2
    assert divided(in_steps) == divided(at_once) == divided(at_once)


def test_files_without_links_are_grouped_by_their_top_folder(tmp_path):
    reader = indexed(tmp_path, "--- a/x.py\nx = 1\n--- a/deep/y.py\ny = 1\n--- b/z.py\nz = 1\n--- notes.md\ntext\n")
    assert [files for _, files in divided(reader)] == [{"a/x.py", "a/deep/y.py"}, {"b/z.py"}]
