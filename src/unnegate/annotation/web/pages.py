"""The app's pages."""

from unnegate.web.pages import Pages

_PAGES = Pages("unnegate.annotation.web")
page, render = _PAGES.page, _PAGES.render
