"""The `shockbook` command."""

import gc
import io
import os
import sys
from importlib.metadata import version

from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line
from django.db import OperationalError

from extraction.db_locks import BUSY, is_busy


def main() -> None:
    # Not `setdefault`: a variable left by another Django project must not steer this one.
    os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
    # At the default, 700, the collector takes a fifth of the time of filing a large corpus.
    gc.set_threshold(20_000)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # On Windows, redirected output is in a code page that lacks most of Unicode.
        sys.stdout.reconfigure(errors="backslashreplace")
    if sys.argv[1:] in (["--version"], ["version"]):
        print(version("shockbook"))
        return
    try:
        import config.settings  # noqa: F401

        if sys.argv[1:2] in (["createsuperuser"], ["changepassword"]):
            # Django's own commands expect the tables to be there.
            execute_from_command_line(["shockbook", "migrate", "--verbosity", "0"])
        execute_from_command_line(["shockbook", *sys.argv[1:]])
    except ImproperlyConfigured as error:
        sys.exit(f"Error: {error}")
    except OperationalError as error:  # from Django's own commands
        if not is_busy(error):
            raise
        sys.exit(f"Error: {BUSY}")
    except KeyboardInterrupt:
        print("Interrupted. Run the command again to go on.", file=sys.stderr)
        sys.exit(130)
