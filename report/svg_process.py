"""The process in which a report's charts are drawn. It imports nothing of the product's, to start quickly.

vl-convert ends the whole process when it meets something that it cannot draw, which must not be a server's.
"""

import json
import sys

import vl_convert

if __name__ == "__main__":
    specs, look = json.load(sys.stdin)
    json.dump([vl_convert.vegalite_to_svg(spec, config=look, allowed_base_urls=[]) for spec in specs], sys.stdout)
