#!/usr/bin/env python3
"""The same as the `shockbook` command."""

from config.cli import main

if __name__ == "__main__":
    main()
