"""Reads what a page's forms would send unseen."""

import re


def hidden_in(response):
    return dict(re.findall(r'<input type="hidden" name="(\w+)" value="([^"]*)"', response.text))
