"""Runs in a Python that has UNO: starts LibreOffice, hands it to script.py, and prints the result."""

import json
import os
import subprocess
import sys
import time

import uno
from com.sun.star.beans import PropertyValue
from com.sun.star.connection import NoConnectException


def load(desktop, path):
    url = uno.systemPathToFileUrl(os.path.abspath(path)) if path else "private:factory/scalc"
    return desktop.loadComponentFromURL(url, "_blank", 0, (PropertyValue("Hidden", 0, True, 0),))


def save(document, path):
    kind = "calc8" if path.endswith(".ods") else "Calc MS Excel 2007 XML"
    document.storeToURL(uno.systemPathToFileUrl(os.path.abspath(path)), (PropertyValue("FilterName", 0, kind, 0),))


def connect(pipe):
    local = uno.getComponentContext()
    resolver = local.ServiceManager.createInstanceWithContext("com.sun.star.bridge.UnoUrlResolver", local)
    for _ in range(600):
        try:
            return resolver.resolve(f"uno:{pipe};StarOffice.ComponentContext")
        except NoConnectException:
            time.sleep(0.1)
    raise TimeoutError("LibreOffice did not start")


def main():
    import script

    pipe = f"pipe,name=xlgen{os.getpid()};urp"
    office = subprocess.Popen([*sys.argv[1:], "--headless", "--norestore", f"--accept={pipe}"], stdout=sys.stderr)
    context = connect(pipe)
    desktop = context.ServiceManager.createInstanceWithContext("com.sun.star.frame.Desktop", context)
    try:
        print(json.dumps(script.work(desktop, context, json.load(sys.stdin))))
    finally:
        desktop.terminate()
        office.wait(60)


if __name__ == "__main__":
    main()
