"""More requests whose chats may be read: looser wording, fuller files, and jobs of two steps."""

from benchmarks.requests.task import Task, filler

_SALES = (
    "month,region,units,revenue\nJan,North,10,200\nJan,South,4,90\nFeb,North,7,150\n"
    "Feb,South,12,260\nMar,North,3,70\nMar,East,9,180\n"
)

TASKS = [
    Task(
        "env-debug",
        "switch off debug in app.conf",
        {"app.conf": "name = shop\ndebug = ‹on→off›\ndebug_log = /var/log/shop\n"},
    ),
    Task(
        "version-2",
        "Bump the version in pyproject.toml to 1.4.0",
        {"pyproject.toml": '[project]\nname = "kit"\nversion = "‹1.3.2→1\\.4\\.0›"\n'},
    ),
    Task(
        "css",
        "make the h1 colour red in style.css",
        {"site/style.css": "body {\n  color: black;\n}\n\nh1 {\n  color: ‹navy→red›;\n}\n"},
    ),
    Task(
        "html-title",
        'Change the page title in index.html to "Corner Bakery"',
        {
            "index.html": "<html>\n<head>\n  <title>‹My Site→Corner Bakery›</title>\n</head>\n"
            "<body>\n  <p>Fresh bread daily.</p>\n</body>\n</html>\n"
        },
    ),
    Task(
        "recipe-2",
        "The pancakes need 3 eggs, not 2. Fix pancakes.md",
        {"pancakes.md": "# Pancakes\n\n- 200 g flour\n- ‹2→3› eggs\n- 2 spoons of sugar\n"},
    ),
    Task(
        "year",
        "Update the copyright year in footer.html to 2027",
        {"footer.html": "<footer>\n  <p>© ‹2024→2027› Corner Bakery</p>\n</footer>\n"},
    ),
    Task(
        "email",
        "My email is now kim@new.example. Update it in cv.md.",
        {"cv.md": "# Kim Roe\n\nEmail: kim@‹old→new›.example\nPhone: 555-0110\n\n## Work\n"},
    ),
    Task(
        "letter-name",
        "In cover.txt I addressed it to Mr Hall but it should be Ms Reed",
        {"cover.txt": "Dear ‹Mr Hall→Ms Reed›,\n\nI am writing about the post.\n\nYours,\nKim\n"},
    ),
    Task(
        "off-by-one",
        "is_adult in ages.py should return True for 18 too, can you fix that?",
        {"ages.py": "def is_adult(age):\n    return age ‹> 18→(?:>= 18|> 17)›\n"},
    ),
    Task(
        "default-argument",
        "In fetch.py change the default timeout to 30",
        {"fetch.py": "def fetch(url, timeout=‹10→30›):\n    return get(url, timeout=timeout)\n"},
    ),
    Task(
        "import",
        "tool.py is missing import os at the top, add it",
        {"tool.py": "‹→import os\n›import sys\n\nprint(os.getcwd(), sys.argv)\n"},
    ),
    Task(
        "console-log",
        "Get rid of the console.log in cart.js",
        {
            "cart.js": "function total(items) {\n‹  console.log('items', items);\n→›"
            "  return items.length;\n}\n"
        },
    ),
    Task(
        "docker",
        "Use python 3.13 in the Dockerfile",
        {"Dockerfile": "FROM python:‹3.11→3\\.13›-slim\nWORKDIR /app\nCOPY . .\n"},
    ),
    Task(
        "nested-json",
        "In config.json set the smtp port to 587",
        {
            "config.json": '{\n  "http": {\n    "port": 80\n  },\n  "smtp": {\n'
            '    "host": "mail",\n    "port": ‹25→587›\n  }\n}\n'
        },
    ),
    Task(
        "two-settings",
        "In db.ini set host to db.local and user to admin",
        {"db.ini": "[db]\nhost = ‹localhost→db\\.local›\nuser = ‹root→admin›\nport = 5432\n"},
    ),
    Task(
        "new-setting",
        "Add a setting retries = 3 to client.toml",
        {"client.toml": 'url = "http://localhost"\ntimeout = 5\n‹→retries = 3\n›'},
    ),
    Task(
        "two-items",
        "Put butter and jam on groceries.txt",
        {"groceries.txt": "rice\ntea\n‹→(?i:butter\njam)\n›"},
    ),
    Task(
        "todo-add",
        "Remind me to book the MOT - stick it in todo.md",
        {"todo.md": "# To do\n\n- [ ] Pay rent\n- [x] Post parcel\n‹→- \\[ \\] .*ook.* MOT.*\n›"},
    ),
    Task(
        "guest-2",
        "Priya is coming too, add her to guests.txt",
        {"party/guests.txt": "Omar\nLena\nTheo\n‹→Priya\n›"},
    ),
    Task(
        "guest-gone",
        "Lena can't make it. Take her off the guest list.",
        {"party/guests.txt": "Omar\n‹Lena\n→›Theo\n", "party/menu.txt": "Soup\nPie\n"},
    ),
    Task(
        "swap",
        "In packing.txt remove the umbrella and add sun cream",
        {"packing.txt": "hat\nbook\n‹umbrella→[Ss]un cream›\n"},
    ),
    Task(
        "add-before-2",
        "In steps.txt add 'Preheat the oven' before the baking step",
        {"steps.txt": "Mix the dough\nLet it rise\n‹→Preheat the oven\n›Bake for 30 minutes\n"},
    ),
    Task(
        "changelog",
        'Add "Fixed the login bug" under Unreleased in CHANGELOG.md',
        {
            "CHANGELOG.md": "# Changelog\n\n## Unreleased\n- New icon\n‹→- Fixed the login bug\n›"
            "\n## 1.0\n- First release\n"
        },
    ),
    Task(
        "last-line",
        "delete the last line of log.txt",
        {"log.txt": "Monday: ran 3 km\nTuesday: rest\n‹asdf test\n→›"},
    ),
    Task(
        "csv-remove",
        "Remove Cleo from members.csv",
        {"members.csv": "name,joined\nAbe,2019\n‹Cleo,2021\n→›Dov,2022\n"},
    ),
    Task(
        "csv-price",
        "In stock.csv the price of pears should be 2.40",
        {"stock.csv": "item,price,count\napples,1.80,40\npears,‹2.10→2\\.40?›,25\nplums,2.10,9\n"},
    ),
    Task(
        "company-2",
        "We changed our name from Brightco to Lumen. Update all the documents.",
        {
            "docs/about.md": "‹Brightco→Lumen› makes lamps.\n",
            "docs/terms.txt": "These terms bind ‹Brightco→Lumen› and you.\n",
        },
    ),
    Task(
        "every-colour",
        "replace every 'colour' with 'color' in guide.txt",
        {
            "guide.txt": "Pick a ‹colour→color›.\nEach ‹colour→color› has a code.\n",
            "poem.txt": "The colour of rain.\n",
        },
    ),
    Task(
        "new-script-2",
        "Write a Python script hello.py that prints Hello, world",
        {},
        {"hello.py": r""".*print\(["']Hello, world!?["']\).*"""},
    ),
    Task(
        "new-note-2",
        "Create a note called plumber.txt in the archive folder saying he comes on Friday at 9",
        {},
        {"archive/plumber.txt": r".*Friday.*9.*"},
    ),
    Task(
        "new-json",
        "I need a new user.json with name Kim and age 30",
        {},
        {"user.json": r'\{\s*"name": ?"Kim",\s*"age": ?30\s*\}'},
    ),
    Task(
        "copy-into-2",
        "Copy report.md into the archive folder",
        {"report.md": "# Report\n\nAll is well.\n"},
        {"archive/report.md": "=report.md"},
    ),
    Task(
        "copy-then-edit",
        "Copy dev.ini to test.ini and set the port to 81 in the copy",
        {"dev.ini": "host = a\nport = 80\n"},
        {"test.ini": r"host = a\nport = 81"},
    ),
    Task(
        "ask-port",
        "what port does the server use in web.yaml?",
        {"web.yaml": "server:\n  host: 0.0.0.0\n  port: 8443\n"},
        answer=("8443",),
    ),
    Task(
        "ask-wifi",
        "What's the name of the guest wifi?",
        {"house/info.txt": "Bins go out on Monday.\nGuest wifi: Heron-5G\n"},
        answer=("Heron",),
    ),
    Task(
        "ask-count",
        "How many people are on invited.txt?",
        {"invited.txt": "Omar\nLena\nTheo\nUma\nVik\nWen\nYara\n"},
        answer=(r"\b(7|seven)\b",),
    ),
    Task(
        "ask-yes",
        "Is milk on my shopping list?",
        {"shopping.txt": "bread\nmilk\ncoffee\n"},
        answer=(r"\byes\b|milk is on|has milk",),
    ),
    Task(
        "ask-function",
        "Where is parse_date defined?",
        {"lib/dates.py": "def parse_date(text):\n    pass\n", "main.py": "parse_date('x')\n"},
        answer=(r"dates\.py",),
    ),
    Task(
        "ask-look-alike",
        "How much is the March invoice for?",
        {
            "bills/invoice-february.txt": "Invoice\nTotal due: 310\n",
            "bills/invoice-march.txt": "Invoice\nTotal due: 485\n",
        },
        answer=("485",),
    ),
    Task(
        "sum-all",
        "What's the total revenue in sales.csv?",
        {"sales.csv": _SALES},
        answer=(r"\b950\b",),
    ),
    Task(
        "sum-region",
        "how many units did we sell in the North? it's in sales.csv",
        {"sales.csv": _SALES},
        answer=(r"\b20\b",),
    ),
    Task(
        "long-typo",
        "Somewhere in book.txt I wrote 'definately'. Please correct it.",
        {
            "book.txt": filler("On day {n} the ship sailed on.", 1, 500)
            + "We were ‹definately→definitely› lost.\n"
            + filler("On day {n} the ship sailed on.", 501, 800)
        },
    ),
    Task(
        "long-remove",
        "Remove the entry for printer-old from hosts.txt",
        {
            "hosts.txt": filler("10.0.0.{n} desk-{n}", 1, 200)
            + "‹10.0.1.7 printer-old\n→›10.0.1.8 printer\n"
        },
    ),
    Task(
        "look-alike-year",
        "Set the holiday budget to 1500 in this year's budget, budget-2026.txt",
        {
            "budget-2025.txt": "Holiday: 1000\nCar: 700\n",
            "budget-2026.txt": "Holiday: ‹1200→1500›\nCar: 750\n",
        },
    ),
    Task(
        "vague-font",
        "The font in editor.json is too small, make it 16",
        {"editor.json": '{\n  "fontFamily": "Mono",\n  "fontSize": ‹11→16›,\n  "tabSize": 4\n}\n'},
    ),
    Task(
        "french-2",
        "Ajoute du fromage à courses.txt",
        {"courses.txt": "pain\nlait\n‹→(?i:(?:du )?fromage)\n›"},
    ),
    Task(
        "spanish-port",
        "Cambia el idioma a es en ajustes.ini",
        {"ajustes.ini": "[general]\nidioma = ‹en→es›\ntema = claro\n"},
    ),
    Task(
        "italian-question",
        "A che ora parte il treno? È scritto in viaggio.txt",
        {"viaggio.txt": "Hotel: Via Roma 3\nIl treno parte alle 8:42.\n"},
        answer=("8.42",),
    ),
]
