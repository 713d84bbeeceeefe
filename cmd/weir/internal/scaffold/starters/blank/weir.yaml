# Every setting is optional. "weir serve --help" lists them.
default-locale: en
