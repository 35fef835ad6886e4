"""An HTTP service that keeps the models loaded, and a page to try it on."""
