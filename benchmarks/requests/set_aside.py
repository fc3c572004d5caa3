"""The half that was written before any tuning. Only its totals are looked at, never its chats."""

from benchmarks.requests.task import Task, filler

_SALES = "Region;Rep;Units\n" + "".join(
    f"{('North', 'South', 'West')[n % 3]};Rep {n};{n % 7 + 1}\n" for n in range(300)
)

TASKS = [
    Task(
        "version",
        "bump the version in package.json to 1.3.0",
        {"package.json": '{\n  "name": "shop",\n  "version": "‹1.2.0→1\\.3\\.0›"\n}\n'},
    ),
    Task(
        "debug-off",
        "Switch debugging off in settings.py",
        {"site/settings.py": 'NAME = "blog"\nDEBUG = ‹True→False›\nPAGE_SIZE = 20\n'},
    ),
    Task(
        "theme",
        "I want the theme in prefs.ini to be dark instead of light.",
        {"prefs.ini": "\ufeff[display]\r\ntheme=‹light→dark›\r\ncity=Zürich\r\n"},
        encoding="utf-16-le",
    ),
    Task(
        "long-setting",
        "In limits.conf, max_uploads needs to go up to 250.",
        {
            "limits.conf": filler("queue_{n}_size = 10", 1, 800)
            + "max_uploads = ‹100→250›\n"
            + filler("queue_{n}_size = 10", 801, 1200)
        },
    ),
    Task(
        "wrong-day",
        "notice.md says the meeting is on Tuesday but it's Thursday, please correct that",
        {"club/notice.md": "# Notice\n\nThe meeting is on ‹Tuesday→Thursday› in the hall.\n"},
    ),
    Task(
        "title",
        "Change the page title in index.html to Rose Bakery",
        {
            "web/index.html": "<html>\n<head>\n  <title>‹My Site→Rose Bakery›</title>\n</head>\n"
            "<body><p>Fresh bread daily.</p></body>\n</html>\n"
        },
    ),
    Task(
        "greeting",
        "greet.js should say Welcome rather than Hello.",
        {"greet.js": "export function greet(name) {\n  return `‹Hello→Welcome›, ${name}!`;\n}\n"},
    ),
    Task(
        "recipe",
        "In the pancake recipe, use 3 eggs instead of 2.",
        {
            "recipes/pancakes.md": "# Pancakes\n\n- 200 g flour\n- ‹2→3› eggs\n- 300 ml milk\n",
            "recipes/omelette.md": "# Omelette\n\n- 2 eggs\n- 20 g butter\n",
        },
    ),
    Task(
        "guest",
        "Please put Priya Nair on the list in guests.txt.",
        {"party/guests.txt": "Ana Silva\nTom Berg‹→\nPriya Nair\n?›"},
    ),
    Task(
        "dependency",
        "requirements.txt is missing numpy, add it",
        {"requirements.txt": "pandas\nscipy\n‹→numpy\n›"},
    ),
    Task(
        "add-before",
        "In steps.txt add a line saying Preheat the oven before the line Bake for 20 minutes.",
        {"steps.txt": "Mix the dough\n‹→Preheat the oven\\.?\n›Bake for 20 minutes\nLet it cool\n"},
    ),
    Task(
        "member-left",
        "Bob has left the club. Remove him from members.csv.",
        {"members.csv": "name,since\nAlice Marsh,2019\n‹Bob Stone,2021\n→›Cara Lind,2022\n"},
    ),
    Task(
        "print-line",
        "get rid of the console.log line in app.js",
        {"src/app.js": "function start() {\n‹  console.log('here');\n→›  return run();\n}\n"},
    ),
    Task(
        "company",
        "We changed our name from Acme to Zenith. Update it in all the files.",
        {
            "letters/welcome.txt": "Welcome to ‹Acme→Zenith›.\nThe ‹Acme→Zenith› team\n",
            "site/footer.html": "<footer>© 2026 ‹Acme→Zenith›</footer>\n",
            "terms.md": "# Terms\n\n‹Acme→Zenith› ships within a week.\n",
        },
    ),
    Task(
        "rename-class",
        "rename UserStore to AccountStore across the codebase",
        {
            "lib/store.ts": "export class ‹UserStore→AccountStore› {}\n",
            "lib/main.ts": "import { ‹UserStore→AccountStore› } from './store';\n"
            "const store = new ‹UserStore→AccountStore›();\n",
        },
    ),
    Task(
        "new-script",
        "Write a Python script hello.py that prints Hello, world",
        {},
        {"hello.py": r"(?:[^`\\]*\s)?print\(.Hello, world!?.\)[^`\\]*"},
    ),
    Task(
        "new-note",
        "Create reminder.txt in the archive folder that says Bins go out on Monday",
        {},
        {"archive/reminder.txt": r"Bins go out on Monday\.?"},
    ),
    Task(
        "copy-into",
        "Copy report.md into the archive folder.",
        {"report.md": "# Report\n\nAll is well.\n"},
        {"archive/report.md": "=report.md"},
    ),
    Task(
        "flight",
        "what time does my flight leave? it's in trip.txt",
        {"travel/trip.txt": "Lisbon, 9 June\nFlight TP 441 leaves at 07:35\nHotel Sol, 3 nights\n"},
        answer=("0?7:35",),
    ),
    Task(
        "policy",
        "What's my car insurance policy number?",
        {
            "papers/car.txt": "Car insurance\nPolicy number: KX-48213\nRenews in August\n",
            "papers/house.txt": "Home insurance\nPolicy number: HM-90577\n",
        },
        answer=("KX-48213",),
    ),
    Task(
        "which-file",
        "Which of my files mentions the plumber?",
        {"notes/may.txt": "The plumber comes on Friday.\n", "notes/june.txt": "Buy paint.\n"},
        answer=(r"may\.txt",),
    ),
    Task(
        "long-total",
        "How many units did we sell in total in sales.csv?",
        {"sales.csv": _SALES},
        answer=(r"\b1,?197\b",),
    ),
    Task(
        "copy-and-edit",
        "Copy template.txt to offer.txt, then replace NAME with Ingrid in the copy.",
        {"template.txt": "Dear NAME,\n\nWe are glad to offer you the post.\n"},
        {"offer.txt": r"Dear Ingrid,\n\nWe are glad to offer you the post\."},
    ),
    Task(
        "spanish",
        "Añade tomates a compra.txt",
        {"compra.txt": "pan\nleche\naceite\n‹→[Tt]omates\n›"},
    ),
    Task(
        "french",
        "Dans horaires.txt, remplace 18h00 par 19h30.",
        {"horaires.txt": "Ouverture : 9h00\nFermeture : ‹18h00→19h30›\nFermé le lundi\n"},
    ),
    Task(
        "letter-date",
        "The deadline in reminder.docx should be 30 June, not 15 June.",
        {"reminder.docx": "Dear member,\nPlease pay your fee by ‹15→30› June.\nThank you.\n"},
    ),
    Task(
        "sheet-price",
        "In costs.xlsx, change the amount for Insurance to 140.",
        {"costs.xlsx": "Item,Amount\nPower,95\nInsurance,‹120→140›\nWater,35\n"},
    ),
]
