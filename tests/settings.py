"""The real settings, in a throwaway home and with nothing from the developer's own set-up."""

import atexit
import os
import shutil
import tempfile

_home = tempfile.mkdtemp(prefix="shockbook-test-")
atexit.register(shutil.rmtree, _home, ignore_errors=True)
for _name in [name for name in os.environ if name.startswith(("SHOCKBOOK_", "ANTHROPIC_"))]:
    del os.environ[_name]
os.environ.update(
    SHOCKBOOK_HOME=_home,
    DATABASE_URL=os.environ.get("TEST_DATABASE_URL", ""),
    ANTHROPIC_API_KEY="",
    # Nothing can listen on port 0, so a test that forgets its loopback server reaches no one.
    ANTHROPIC_BASE_URL="http://127.0.0.1:0",
    # Playwright keeps an event loop in the test's thread, which Django takes for async code.
    DJANGO_ALLOW_ASYNC_UNSAFE="1",
)

from config.settings import *  # noqa: E402, F403
from config.settings import DATABASES  # noqa: E402

if "sqlite" in DATABASES["default"]["ENGINE"]:
    # A file, so that threads share it as they do in use.
    DATABASES["default"]["TEST"] = {"NAME": f"{_home}/test.sqlite3"}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
PASSWORD_HASHERS += ["django.contrib.auth.hashers.PBKDF2PasswordHasher"]
