"""Words that tell who is speaking: a writer with something to say, or a firm's small print."""

import re

NAME = r"(?:Ma?c|O['’])?[A-ZÀ-ÞА-Я][^\W\d_A-Z]{0,20}(?:-[^\W\d_]{1,20})?\.?"
FULL_NAME = rf"{NAME}(?: (?:(?:van|von|der|de|da|di|del|bin|al) ){{0,2}}{NAME}){{1,3}}(?!\w)"
FIRST_PERSON = re.compile(
    r"(?i)(?<![\w.@/-])(?:i|im|ive|my|me|mine|я|мне|меня|мо[йяюеи])(?![\w.@/]\w|\w)|我"
)
TROUBLE = re.compile(
    r"(?i)n['’]t\b|[不没]|\b(?:not|no(?!\.)|never|nothing|nobody|cannot|cant|wont|dont|doesnt|unable"
    r"|still|again|twice|yet|was|were|keeps?|stopped|wrong|broken?|late|lost|missing|stuck|slow"
    r"|down|damaged|urgent|asap|\w*errors?|\w*exception|не|нет|ошибка"
    r"|(?:fail|crash|freez|froze|declin|reject|refus|denied|delay|refund|cancel|charged"
    r"|overcharg|flicker|overheat|expir|disappear|faulty|defect|crack|block|locked|fix|leak|unaccept|terribl|worst|disappoint)\w*)\b"
)
# How a plain report, request or question starts or ends.
STATEMENT = re.compile(
    r"(?i)(?:the|it|this|there|our|every\w*|please (?:send|help|look|check|call|let|provide|delete)"
    r"|we (?:need|want|would|have|ordered))\b|.*\?$"
)
# What a writer may add below a signature.
ADDED = re.compile(
    r"(?i)\W*(?:p\.? ?s|edit|update|note|also|btw|order|invoice|ref|reference|ticket|case|serial"
    r"|booking|version|model|account (?:n|id|#)\w*)\b"
)
LEGAL = re.compile(
    r"(?i)\b(?:confidential|privileged|(?:intended|named) (?:recipient|addressee)|addressee"
    r"|intended (?:solely|only|exclusively|for)|(?:notify|inform|contact) the sender"
    r"|(?:this|it) (?:\w+ ){0,2}(?:in error|by mistake)|prohibited|unauthori[sz]ed|disclos"
    r"|disseminat|liability|virus|malware|do not necessarily|those of the|attachments"
    r"|before printing|consider the environment|unsubscribe|subscribed|mailing list|opt.out"
    r"|do not reply|automated|automatically generated|monitored|originated|outside (?:of )?"
    r"(?:the|your|our) (?:organi|company)|click (?:on )?(?:any )?links|delete (?:it|this|all|the)"
    r"|all rights reserved|registered (?:in|office|number|address)|privacy (?:policy|notice)"
    r"|regulated by|terms (?:and|&) conditions)"
)
CONTACT = re.compile(r"\w@[\w-]+\.\w|\+\d[\d ().-]{7,18}\d|\b\d{3}\)?[ .-]\d{3,4}[ .-]\d{4}\b")
ADDRESS = re.compile(r"https?://|www\.| [|•·] |[®™]")
BUSINESS = re.compile(
    r"(?i)©|\b(?:ltd|llc|inc(?!\.\w)|plc|gmbh|copyright|newsletter|survey"
    r"|(?:follow|visit|contact|call|rate|find|like|join|contacting|email) us|for contacting"
    r"|our (?:web ?site|site|team|customers|app|help|support|blog|latest|community|range)"
    r"|this (?:e-?mail|message|ticket|form|template|line)|(?:sent|posted|submitted"
    r"|powered|created|generated|delivered|received|scanned) (?:by|via|from|with|using|through)"
    r"|(?:office|opening|business) hours|help ?(?:desk|cent(?:er|re))|click here|learn more"
    r"|please (?:describe|provide|include|fill|attach)|description of)\b"
)
# These sound like a writer or like trouble, and are neither if they recur.
NOTICE = re.compile(
    r"(?i)\b(?:work(?:ing)? (?:flexibl|days|hours|pattern|part.time)|pronouns|typos|brevity"
    r"|expect (?:you to|an? (?:\w+ )?(?:reply|response) outside)"
    r"|(?:views|opinions) (?:\w+ ){0,3}own"
    r"|(?:never|not) ask (?:you )?for|(?:do not|don't|never) (?:share|print|write|edit|remove)"
    r"|this (?:e-?mail|message|ticket|request) (?:was|has been|is) (?:\w+ly )?(?:sent|created"
    r"|generated|scanned|checked|submitted|intended)|do not reply|intended recipient"
    r"|if you (?:are|were) not|(?:received?|get|getting) this (?:e-?mail|message)|before you print"
    r"|need to print|let us know and|calls (?:may be|are) (?:rec|mon)|feel obliged|is not monitored"
    r"|sent from my \S+(?: \S+)?$)"
)


def is_said(text: str) -> bool:
    """Whether it reads as the writer's own words. Small print has its "not" and "error" too."""
    return bool(
        FIRST_PERSON.search(text) or (TROUBLE.search(text) and len(LEGAL.findall(text)) < 2)
    )
