from types import SimpleNamespace

import pytest

from tests.installation import Installation
from tests.worked_sample import exports


@pytest.fixture(scope="session")
def worked(tmp_path_factory):
    """A backup of the worked sample, and what the original exported."""
    folder = tmp_path_factory.mktemp("worked")
    with Installation(folder / "home", ANTHROPIC_API_KEY="a-dummy-key") as original:
        original.run("migrate")
        original.python("from tests.worked_sample import *; work_through_sample()")
        (original.home / ".env").write_text("ANTHROPIC_API_KEY=a-dummy-key\n")
        (original.home / "prompts").mkdir()
        (original.home / "prompts" / "mine.md").write_text("My own prompt.")
        original.run("backup", folder / "backup.zip")
        secret = (original.home / "secret_key").read_text()
        return SimpleNamespace(backup=folder / "backup.zip", exports=exports(original), key=secret)


@pytest.fixture
def restored(installation, worked):
    installation.run("restore", worked.backup)
    return installation
