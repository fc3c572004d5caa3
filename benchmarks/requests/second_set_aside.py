"""A second set of requests, written without sight of the product or of the other requests."""

from benchmarks.requests.task import Task, filler

_LOCKERS = (
    "Locker register\n\n"
    + filler("Locker {n}: free", 1, 386)
    + "Locker 387: Imogen Hart\n"
    + filler("Locker {n}: free", 388, 611)
    + "Locker 612: ‹free→Tobias Wren›\n"
    + filler("Locker {n}: free", 613, 900)
)

_HOURS = (
    "date,client,hours\n2026-03-02,Alder,3.5\n2026-03-03,Birchwood,6\n2026-03-04,Alder,7.25\n"
    "2026-03-05,Corvid,2\n2026-03-09,Birchwood,4.5\n2026-03-10,Alder,5\n2026-03-11,Corvid,8\n"
    "2026-03-12,Alder,1.75\n2026-03-16,Birchwood,3\n2026-03-17,Alder,6.25\n"
)

_STALL = (
    "Tag;Ware;Umsatz\n04.04.2026;Honig;86,50\n04.04.2026;Kerzen;42,00\n11.04.2026;Honig;113,20\n"
    "11.04.2026;Seife;27,90\n18.04.2026;Honig;94,00\n18.04.2026;Kerzen;58,75\n"
)

TASKS = [
    Task(
        "b-rehearsal",
        "Choir rehearsal has moved from Tuesday to Thursday, same time. Could you correct "
        "choir-notice.txt?",
        {
            "choir-notice.txt": "St Anne's Community Choir\n\n"
            "Rehearsal is every ‹Tuesday→Thursday› at 7:30 in the church hall.\n"
            "The committee meets on the first Tuesday of the month.\n"
            "New voices are always welcome.\n"
        },
    ),
    Task(
        "b-keep-backups",
        "in backup.ini make it keep the photos for 90 days",
        {
            "backup.ini": "[documents]\nsource = ~/Documents\nkeep_days = 14\n\n"
            "[photos]\nsource = ~/Pictures\nkeep_days = ‹14→90›\n\n"
            "[music]\nsource = ~/Music\nkeep_days = 14\n"
        },
    ),
    Task(
        "b-startup-sound",
        "my pomodoro thing keeps making a noise when it starts up, make it stop. the bell at the "
        "end is fine",
        {
            "pomodoro/prefs.json": '{\n  "work_minutes": 25,\n  "break_minutes": 5,\n'
            '  "play_sound_on_launch": ‹true→false›,\n  "ring_bell_when_done": true\n}\n',
            "pomodoro/history.txt": "Mon: 6 rounds\nTue: 4 rounds\n",
        },
    ),
    Task(
        "b-free-shipping",
        "Orders of exactly 50 are being charged for shipping but they should get it free too. "
        "The code is in shipping.js, please fix.",
        {
            "shop/shipping.js": "const FREE_FROM = 50;\n\n"
            "export function shippingCost(total, weightKg) {\n"
            "  if (total ‹>→>=› FREE_FROM) {\n    return 0;\n  }\n"
            "  return weightKg > 5 ? 9.5 : 4.5;\n}\n"
        },
    ),
    Task(
        "b-watering",
        "Put 'Water the ferns' at the end of the Sunday jobs in chores.md",
        {
            "chores.md": "# Chores\n\n## Saturday\n\n- Hoover the stairs\n- Change the beds\n\n"
            "## Sunday\n\n- Iron shirts\n- Clean the fish tank\n"
            "‹→- [Ww]ater the ferns\\.?\\n›\n## Monday\n\n- Put the bins out\n"
        },
    ),
    Task(
        "b-new-member",
        "Add a row at the bottom of allotments.csv: Farida Noor has taken plot 18 and she hasn't "
        "paid yet.",
        {
            "allotments.csv": "plot,holder,paid\n3,Glen Okafor,yes\n7,Maud Ellery,no\n"
            '12,Piet Janssen,yes\n‹→18,"?Farida Noor"?,[Nn]o\\n?›'
        },
    ),
    Task(
        "b-drop-guests",
        "Neither of the Pattersons can come any more. Take them off guests.txt",
        {
            "party/guests.txt": "Aunt Bea\n‹Colin Patterson\n→›Dev Raman\nHolly Peterson\n"
            "‹June Patterson\n→›Kofi Mensah\nPat Lindqvist\n"
        },
    ),
    Task(
        "b-debug-prints",
        "delete the DEBUG print lines I left in resize.py, leave the rest",
        {
            "scripts/resize.py": "def fit(width, height, limit):\n"
            '‹    print("DEBUG size", width, height)\n→›'
            "    scale = min(1, limit / max(width, height))\n"
            '‹    print("DEBUG scale", scale)\n→›'
            "    return round(width * scale), round(height * scale)\n\n\n"
            'if __name__ == "__main__":\n    print("New size:", fit(4000, 3000, 1200))\n'
        },
    ),
    Task(
        "b-rename-function",
        "Rename calc_fee to late_fee everywhere in the library project.",
        {
            "library/fees.py": "def ‹calc_fee→late_fee›(days):\n    return days * 0.2\n",
            "library/desk.py": "from fees import ‹calc_fee→late_fee›\n\n\n"
            'def receipt(days):\n    return f"You owe {‹calc_fee→late_fee›(days):.2f}"\n',
            "library/test_fees.py": "import fees\n\n\n"
            "def test_on_time():\n    assert fees.‹calc_fee→late_fee›(0) == 0\n",
            "library/shelves.py": 'SHELVES = ["fiction", "history", "children"]\n',
        },
    ),
    Task(
        "b-cat-sitter",
        "Make me a file called cat-sitter.txt, next to vet.txt, that says: Feed Mungo at 7 and "
        "at 6. The spare key is with Mrs Adeyemi.",
        {"pets/vet.txt": "Riverside Vets\nMungo's booster is due in October.\n"},
        made={
            "pets/cat-sitter.txt": r"Feed Mungo at 7 and at 6\.\s+"
            r"The spare key is with Mrs\.? Adeyemi\.?"
        },
    ),
    Task(
        "b-lista-maleta",
        "Crea un archivo maleta.txt en la carpeta viaje con estas tres cosas, una por línea y "
        "nada más: pasaporte, cargador, bañador",
        {"viaje/vuelos.txt": "Ida: 3 de julio, 08:15\nVuelta: 17 de julio, 19:40\n"},
        made={
            "viaje/maleta.txt": r"(?:[-*•] )?pasaporte *\r?\n(?:[-*•] )?cargador *\r?\n"
            r"(?:[-*•] )?bañador"
        },
    ),
    Task(
        "b-copy-rota",
        "I need a duplicate of rota-may.csv in the same folder, named rota-june.csv. Don't change "
        "anything in it, I'll do that myself.",
        {
            "cafe/rota-april.csv": "day,opens,closes\nMon,Inês,Raj\nWed,Raj,Zoë\nFri,Zoë,Inês\n",
            "cafe/rota-may.csv": "day,opens,closes\nMon,Zoë,Raj\nWed,Inês,Zoë\nFri,Raj,Inês\n",
        },
        made={"cafe/rota-june.csv": "=cafe/rota-may.csv"},
    ),
    Task(
        "b-notice-period",
        "According to tenancy.docx, how much notice do I have to give if I want to move out? "
        "I'm the tenant.",
        {
            "flat/tenancy.docx": "Tenancy agreement\nThe rent is due on the first of the month.\n"
            "The landlord must give two days' notice before a visit.\n"
            "The tenant may end the tenancy by giving seven weeks' notice in writing.\n"
            "The deposit is returned within ten days.\n"
        },
        answer=(r"\b(?:7|seven)\b[\W\d]{0,6}weeks?\b",),
    ),
    Task(
        "b-paint-colour",
        "What colour did we paint the spare bedroom? I know I wrote it down somewhere.",
        {
            "house/boiler.txt": "Serviced in February. The pressure should be about 1.5 bar.\n",
            "house/jobs.txt": "Fix the blind in the spare bedroom.\nOil the gate.\n",
            "house/notes-2025.txt": "Decorating, done in August\n\nKitchen: Chalk White\n"
            "Main bedroom: Harbour Blue\nSpare bedroom: Quince Yellow\n",
        },
        answer=(r"quince\W+yellow",),
    ),
    Task(
        "b-client-hours",
        "How many hours have I done for Alder altogether? It's all in timesheet.csv",
        {"timesheet.csv": _HOURS},
        answer=(r"(?<![\d.])23(?:[.,]750?(?!\d)| ?¾| 3/4| ?h(?:ours|rs)?,? (?:and )?45)",),
    ),
    Task(
        "b-marktstand",
        "Wie viel Umsatz haben wir laut marktstand.csv insgesamt gemacht?",
        {"marktstand.csv": _STALL},
        answer=(r"(?<![\d.,])422[.,]35(?!\d)",),
    ),
    Task(
        "b-locker",
        "Locker 612 goes to Tobias Wren now. Put his name against it in lockers.txt.",
        {"gym/lockers.txt": _LOCKERS},
    ),
    Task(
        "b-staging-upload",
        "Bump the upload limit to 25 MB on staging only.",
        {
            "deploy/development.env": "SITE_NAME=gallery\nMAX_UPLOAD_MB=10\nLOG_LEVEL=debug\n",
            "deploy/production.env": "SITE_NAME=gallery\nMAX_UPLOAD_MB=10\nLOG_LEVEL=warning\n",
            "deploy/staging.env": "SITE_NAME=gallery\nMAX_UPLOAD_MB=‹10→25›\nLOG_LEVEL=info\n",
        },
    ),
    Task(
        "b-booking-reference",
        "Find the ferry booking reference in confirmations.txt and put it into itinerary.md where "
        "it says TBC.",
        {
            "holiday/confirmations.txt": "Gull Cottage, three nights\nReference: GC-20418\n\n"
            "Island Ferries, one car and two adults\nReference: QX7-5591\n\n"
            "Bicycle hire, two days\nReference: BH-0073\n",
            "holiday/itinerary.md": "# Island trip\n\n- Ferry at 10:40, booking ‹TBC→QX7-5591›\n"
            "- Cottage from 15:00, booking GC-20418\n",
        },
    ),
    Task(
        "b-recette",
        "Dans ma recette de crêpes, mets 4 œufs au lieu de 3 et 60 g de beurre au lieu de 50, "
        "s'il te plaît.",
        {
            "recettes/crepes.txt": "Crêpes\n\n250 g de farine\n‹3 œufs→4 (?:œ|oe)ufs›\n"
            "50 cl de lait\n‹50→60› g de beurre\n\nMélanger, puis laisser reposer 30 minutes.\n",
            "recettes/gaufres.txt": "Gaufres\n\n300 g de farine\n3 œufs\n40 cl de lait\n"
            "50 g de beurre\n\nCuire 3 minutes.\n",
        },
    ),
]
