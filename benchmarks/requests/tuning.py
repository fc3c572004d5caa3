"""The half whose chats may be read, to tune the tools, the prompt and the repairs."""

from benchmarks.requests.task import Task, filler

_EXPENSES = (
    "date,category,amount\n2026-01-03,food,41.20\n2026-01-05,travel,120.00\n2026-01-09,food,18.30\n"
    "2026-01-12,books,35.00\n2026-01-20,travel,64.50\n2026-01-28,food,52.50\n"
)

TASKS = [
    Task(
        "port",
        "set the port to 9000 in server.toml",
        {"server.toml": '[server]\nhost = "localhost"\nport = ‹8080→9000›\nworkers = 4\n'},
    ),
    Task(
        "dark-mode",
        "Turn on dark mode in my settings.json please",
        {"app/settings.json": '{\n  "fontSize": 14,\n  "darkMode": ‹false→true›,\n  "a": 1\n}\n'},
    ),
    Task(
        "section",
        "In config.yaml the database timeout should be 60.",
        {"config.yaml": "web:\n  timeout: 5\ndatabase:\n  name: shop\n  timeout: ‹30→60›\n"},
    ),
    Task(
        "typo",
        "There's a typo in about.txt, 'recieve' should be 'receive'. Can you fix it?",
        {"site/about.txt": "About us\n\nYou will ‹recieve→receive› an email when it ships.\n"},
    ),
    Task(
        "hours",
        "We now close at 6pm on Saturdays. Update hours.txt.",
        {"hours.txt": "Weekdays: 9am - 5pm\nSaturday: 10am - ‹4pm→6 ?pm›\nSunday: closed\n"},
    ),
    Task(
        "bug",
        "The add function in maths.py subtracts instead of adding. Fix it.",
        {
            "maths.py": "def add(a, b):\n    return a ‹-→\\+› b\n\n\n"
            "def cut(a, b):\n    return a - b\n"
        },
    ),
    Task(
        "phone",
        "Change Maria's phone number to 555-0199 in contacts.txt",
        {
            "contacts.txt": "Jon Abel, 555-0101\nMaria Lopez, ‹555-0142→555-0199›\n"
            "Sam Wu, 555-0177\n"
        },
    ),
    Task(
        "shopping",
        "add oat milk to my shopping list",
        {"lists/shopping.md": "# Shopping\n\n- bread\n- eggs\n- apples\n‹→- [Oo]at milk\n›"},
    ),
    Task(
        "gitignore",
        "Add *.log to .gitignore",
        {".gitignore": "build/\ndist/\n‹→\\*\\.log\n›"},
    ),
    Task(
        "add-after",
        "In build.bat, put the line echo Done right after call make.",
        {"build.bat": "@echo off\r\ncall make\r\n‹→echo Done\r\n›exit /b 0"},
    ),
    Task(
        "add-top",
        "Put DRAFT as the first line of essay.txt",
        {"essay.txt": "‹→DRAFT\n›On Rivers\n\nA river is never the same twice.\n"},
    ),
    Task(
        "remove",
        "We don't use flask any more, take it out of requirements.txt",
        {"requirements.txt": "click==8.1.7\n‹flask==3.0.3\n→›flask-cors==4.0.1\nrich==13.7.1\n"},
    ),
    Task(
        "todo-done",
        "I've called the dentist, so delete that from todo.txt.",
        {"todo.txt": "Water the plants\n‹Call the dentist about the crown\n→›Renew passport\n"},
    ),
    Task(
        "rename",
        "Rename the function calc_total to order_total everywhere in the project.",
        {
            "src/cart.py": "def ‹calc_total→order_total›(items):\n    return sum(items)\n",
            "src/pay.py": "from cart import ‹calc_total→order_total›\n\n"
            "print(‹calc_total→order_total›([1]))\ncalc_total_tax = 0\n",
        },
    ),
    Task(
        "rename-local",
        "In prices.py, rename tmp to total.",
        {
            "prices.py": "def cost(prices):\n    ‹tmp→total› = 0\n    for price in prices:\n"
            "        ‹tmp→total› += price\n    return ‹tmp→total›\n",
            "files.py": "tmp = 'scratch'\n",
        },
    ),
    Task(
        "new-list",
        "Make a file packing.txt with passport, charger and socks, each on its own line",
        {},
        {"packing.txt": r"\W*passport\s*\n\W*charger\s*\n\W*socks"},
    ),
    Task(
        "backup",
        "make a backup of letter.txt called letter-old.txt",
        {"post/letter.txt": "Dear Zoë,\r\n\r\nYour order is ready.  \r\n"},
        {"post/letter-old.txt": "=post/letter.txt"},
        encoding="cp1252",
    ),
    Task(
        "named-question",
        "According to lease.txt, how much is the deposit?",
        {"home/lease.txt": "Lease for 4 Mill Lane\nRent: 950 a month\nDeposit: 1425\n"},
        answer=("1,?425",),
    ),
    Task(
        "own-life",
        "When is my dentist appointment?",
        {"diary.md": "# Diary\n\n- 3 March: car service\n- 17 March, 14:30: dentist\n"},
        answer=("17",),
    ),
    Task(
        "long-question",
        "What does manual.txt say about the warranty period?",
        {
            "manual.txt": filler("Step {n}: wipe the tray and close the lid.", 1, 700)
            + "The warranty lasts 26 months.\n"
            + filler("Step {n}: wipe the tray and close the lid.", 701, 900)
        },
        answer=("26",),
    ),
    Task(
        "total",
        "How much did I spend on food according to expenses.csv?",
        {"expenses.csv": _EXPENSES},
        answer=(r"\b112\b",),
    ),
    Task(
        "look-alike",
        "Change the log level to debug in the staging config.",
        {
            "deploy/production.ini": "[log]\nlevel = warning\n",
            "deploy/staging.ini": "[log]\nlevel = ‹info→(?i:debug)›\n",
        },
    ),
    Task(
        "two-steps",
        "Find where MAX_RETRIES is set and change it to 5.",
        {"src/net/limits.py": "TIMEOUT = 3\nMAX_RETRIES = ‹3→5›\n", "src/app.py": "WORKERS = 3\n"},
    ),
    Task(
        "german",
        "Ändere in speisekarte.txt den Preis der Suppe auf 7 €.",
        {"speisekarte.txt": "Käsespätzle: 12 €\r\nSuppe: ‹6→7› €\r\nGrüner Salat: 6 €\r\n"},
        encoding="cp1252",
    ),
    Task(
        "word-date",
        "In invitation.docx change the date of the party from 4 May to 11 May.",
        {"invitation.docx": "Dear friends,\nOur party is on ‹4→11› May at the boathouse.\n"},
    ),
    Task(
        "excel-cell",
        "Set the rent to 975 in budget.xlsx",
        {"budget.xlsx": "Item,Amount\nRent,‹900→975›\nFood,300\nTravel,80\n"},
    ),
    Task(
        "comment-out",
        "Comment out the print line in run.py",
        {"run.py": 'import app\n‹→# ?›print("starting")\napp.run()\n'},
    ),
    Task(
        "heading",
        "In notes.md, add call Tom under Monday",
        {"notes.md": "## Monday\n- gym\n‹→- [Cc]all Tom\n›\n## Tuesday\n- shop\n"},
    ),
    Task(
        "unnamed-typo",
        "Fix the spelling mistake in sign.txt",
        {"sign.txt": "Welcome!\nPlease ‹clsoe→close› the door.\n"},
    ),
    Task(
        "greeting-2",
        "Make hello.js say Good morning instead of Hello",
        {"hello.js": "const who = 'you';\nconsole.log(`‹Hello→Good morning›, ${who}!`);\n"},
    ),
    Task(
        "tick",
        "Mark the laundry as done in chores.md",
        {"chores.md": "- [ ] dishes\n- [‹ →[xX]›] laundry\n- [ ] bins\n"},
    ),
    Task(
        "meeting",
        "The team meeting has moved to Thursday, please update schedule.txt",
        {"schedule.txt": "Team meeting: ‹Tuesday→Thursday› at 10\nReview: Friday at 3\n"},
    ),
    Task(
        "long-setting-2",
        "In big.ini set cache_size to 512",
        {"big.ini": filler("key_{n} = {n}", 1, 600) + "cache_size = ‹128→512›\n"},
    ),
    Task(
        "csv-row",
        "Add a row for Dana, age 41, to people.csv",
        {"people.csv": "name,age\nAbe,30\nCleo,25\n‹→Dana,41\n›"},
    ),
    Task(
        "json-key",
        'Add "private": true to package.json',
        {"package.json": '{\n  "name": "app"‹→,\n  "private": true›\n}\n'},
    ),
    Task(
        "spanish-2",
        "Quita las manzanas de compra.txt",
        {"compra.txt": "pan\n‹manzanas\n→›leche\n"},
    ),
    Task(
        "which-file-2",
        "Which file mentions the boiler?",
        {"house/repairs.txt": "The boiler was serviced in May.\n", "house/garden.txt": "Mow.\n"},
        answer=("repairs",),
    ),
    Task(
        "biggest",
        "What was my biggest expense in expenses.csv?",
        {"expenses.csv": _EXPENSES},
        answer=(r"\b120\b",),
    ),
]
