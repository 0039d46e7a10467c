"""The course as static web pages, on which Python runs in the browser."""
