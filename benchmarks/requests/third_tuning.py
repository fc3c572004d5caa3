"""Tuning requests from a writer who had not seen the tools."""

from benchmarks.requests.task import Task, filler

_EXPENSES = """date,payee,category,amount,status
2025-03-02,Corner Market,groceries,42.10,paid
2025-03-04,City Rail,travel,18.50,paid
2025-03-11,Hill Taxis,travel,27.00,refunded
2025-03-15,Corner Market,groceries,63.75,paid
2025-03-19,Coast Coaches,travel,44.25,paid
2025-03-23,Travel Books,books,12.99,paid
2025-03-30,City Rail,travel,21.60,paid
2025-04-01,City Rail,travel,18.50,paid
2025-04-06,Corner Market,groceries,38.20,paid
"""

_CHECKLIST = """# Monthly close

## Money
- [ ] Send invoices
- [ ] Match the bank statement

## Papers
- [ ] Scan receipts
- [ ] Back up the ledger
"""


def _lease(flat: str, year: int, rent: str, deposit: str) -> str:
    return f"""TENANCY SUMMARY
Property: {flat}
Term: 1 January {year} to 31 December {year}

Monthly rent: {rent}
Deposit: {deposit}
Parking: 45 a month

Rent is due on the first working day.
Questions: lettings@example.com
"""


TASKS = [
    Task(
        "t3-invitation-time",
        "Dinner's been pushed back half an hour, can you fix invitation.txt? Nothing else moves.",
        {
            "invitation.txt": """Allotment Society Harvest Evening
Saturday, in the village hall

6:30 pm  Doors open
7:00 pm  Prize giving
‹7:30→8(?::00)?› pm  Dinner
9:30 pm  Music

The last bus leaves at 11:30 pm.
Please reply to harvest@example.org.
"""
        },
    ),
    Task(
        "t3-section-setting",
        "in server.ini bump the database timeout to 90 seconds",
        {
            "server.ini": """; All times are in seconds.
[http]
port = 8080
timeout = 30

[database]
host = db.example.com
pool_size = 30
timeout = ‹30→90›

[cache]
host = cache.example.com
timeout = 30
"""
        },
    ),
    Task(
        "t3-shipping-boundary",
        "Orders of exactly 50 are being charged shipping but should be free. Fix shop/pricing.py",
        {
            "shop/pricing.py": '''"""Prices at the checkout."""

FREE_SHIPPING_FROM = 50
BULK_ABOVE = 50


def discount(quantity):
    return 0.1 if quantity > BULK_ABOVE else 0


def shipping(total):
    if total ‹>→>=› FREE_SHIPPING_FROM:
        return 0
    return 4.95
'''
        },
    ),
    Task(
        "t3-add-under-heading",
        "Put sunscreen at the end of the toiletries on my packing list",
        {
            "trips/packing.md": """# Packing

## Clothes
- Rain jacket
- Sun hat

## Toiletries
- Toothbrush
- Shampoo
‹→[-] [Ss]unscreen\\n›
## Papers
- Passport
- Tickets
"""
        },
    ),
    Task(
        "t3-remove-cancelled",
        "Take the cancelled bookings out of bookings.csv please.",
        {
            "bookings.csv": """ref,group,room,status,note
101,Chess club,Small,confirmed,
‹102,Choir,Main,cancelled,heating
→›103,Yoga,Main,confirmed,replaces cancelled choir
104,Choir,Main,pending,
‹105,Chess club,Small,cancelled,
→›106,Scouts,Main,confirmed,
107,Book group,Small,confirmed,needs kettle
"""
        },
    ),
    Task(
        "t3-rename-function",
        "Rename the function calc to net_price everywhere it's used.",
        {
            "till/money.py": """# Helpers for the till.
TAX = 0.2


def ‹calc→net_price›(gross):
    return gross / (1 + TAX)


def calc_tax(gross):
    return gross - ‹calc→net_price›(gross)
""",
            "till/receipt.py": """from money import ‹calc, calc_tax→\
net_price, calc_tax|calc_tax, net_price›


def lines(gross):
    # Both are calculated from the shelf price.
    net = ‹calc→net_price›(gross)
    tax = calc_tax(gross)
    return [f"Net {net:.2f}", f"Tax {tax:.2f}"]
""",
        },
    ),
    Task(
        "t3-new-note",
        "Make a file called cat-sitter.txt saying to feed Biscuit twice a day, that the food is "
        "under the sink, and that we're back on Sunday.",
        {},
        made={"cat-sitter.txt": r"(?=.*biscuit)(?=.*(?:twice|two|2))(?=.*sink)(?=.*sunday).*"},
    ),
    Task(
        "t3-copy-template",
        "I need a copy of the blank monthly checklist, as close/june.md",
        {
            "templates/monthly-checklist.md": _CHECKLIST,
            "close/may.md": _CHECKLIST.replace("[ ]", "[x]"),
        },
        made={"close/june.md": "=templates/monthly-checklist.md"},
    ),
    Task(
        "t3-ask-named",
        "According to insurance.txt, what's my excess if a pipe bursts?",
        {
            "insurance.txt": """HOME POLICY SCHEDULE

Yearly premium: 412

Excess for each claim
  Theft: 150
  Escape of water (tanks, pipes, appliances): 375
  Flood (rivers, rain): 500
  Anything else: 100

Claims: claims@example.com
"""
        },
        answer=(r"\b375\b",),
    ),
    Task(
        "t3-ask-unnamed",
        "when does the car need its next service?",
        {
            "house/upkeep.txt": """Boiler
Last service: 3 February 2025
Next service: 3 February 2026

Gutters
Cleared: 12 April 2025

Bike
New chain: 9 May 2025
""",
            "papers/garage-visit.txt": """Millbrook Motors - job sheet
Vehicle: blue hatchback car
Date: 21 May 2025

Oil and filter changed.
Front brake pads replaced.

Next service due: 18 November 2025
Road test certificate expires: 7 January 2026
""",
        },
        answer=(r"18(?:th)?(?: of)? Nov|Nov\w*\.? 18|2025-11-18|18/11|11/18",),
    ),
    Task(
        "t3-filtered-total",
        "How much did I spend on travel in March, leaving out anything refunded? See expenses.csv",
        {"expenses.csv": _EXPENSES},
        answer=(r"\b84[.,]35\b",),
    ),
    Task(
        "t3-long-register",
        "Locker 612 has been repaired, so mark it as free in lockers.txt",
        {
            "lockers.txt": "Locker register\n\n"
            + filler("Locker {n}: taken", 1, 160)
            + "Locker 161: broken\n"
            + filler("Locker {n}: free", 162, 611)
            + "Locker 612: ‹broken→[Ff]ree›\nLocker 613: broken\n"
            + filler("Locker {n}: taken", 614, 900)
        },
    ),
    Task(
        "t3-look-alike-leases",
        "The rent on the 2025 lease for Elm Street should say 985. Can you correct it?",
        {
            "leases/2024/elm-street.txt": _lease("4 Elm Street", 2024, "950", "950"),
            "leases/2025/elm-street.txt": _lease("4 Elm Street", 2025, "‹950→985›", "950"),
            "leases/2025/elm-court.txt": _lease("9 Elm Court", 2025, "950", "950"),
        },
    ),
    Task(
        "t3-look-up-then-edit",
        "Get the plumber's current email from contacts.md and replace the old one in welcome.txt",
        {
            "contacts.md": """# Trades

## Electrician
Email: bookings@sparks.example.com

## Plumber
Email until last March: office@pipes.example.com
Email: repairs@flow.example.net
""",
            "welcome.txt": """Welcome to the cottage!

Bins go out on Tuesday.
The stopcock is under the stairs.

If something breaks:
Power: bookings@sparks.example.com
Leaks: ‹office@pipes.example.com→repairs@flow\\.example\\.net›
""",
        },
    ),
    Task(
        "t3-vague-dark",
        "my notes app is way too bright, make it dark",
        {
            "notes-app/preferences.toml": """[appearance]
# One of: light, dark, system
theme = "‹light→dark›"
font_size = 14
font_weight = "light"

[editor]
spellcheck = true
autosave_seconds = 30
"""
        },
    ),
    Task(
        "t3-german-hours",
        "Wir haben donnerstags jetzt bis 20 Uhr geöffnet. Bitte trag das bei den Öffnungszeiten "
        "vom Laden ein.",
        {
            "aushang.txt": """Bücherstube am Fluss

Öffnungszeiten Laden
Dienstag: 09:00 bis 18:00 Uhr
Donnerstag: 09:00 bis ‹18:00→20(?::00)?› Uhr
Samstag: 10:00 bis 14:00 Uhr

Öffnungszeiten Café
Donnerstag: 09:00 bis 18:00 Uhr
Samstag: 10:00 bis 14:00 Uhr
"""
        },
    ),
]
