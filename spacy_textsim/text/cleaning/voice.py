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
    r"|overcharg|flicker|overheat|expir|disappear|faulty|defect|crack|block|locked|fix|leak"
    r"|unaccept|terribl|worst|disappoint|useless|rude|stole|hacked|lawyer|ombudsman"
    r"|unauthori[sz]ed (?:charge|pay|transa|debit|withdraw|purchase|log))\w*)\b"
)
# How a plain report, request or question starts or ends.
STATEMENT = re.compile(
    r"(?i)(?:the|it|this|there|our|every\w*|please (?:help|look|check|call|let|provide)"
    r"|(?:please |kindly )?(?:send|delete|remove|stop(?! by)|close|change|replace|reset|request an?"
    r"|add(?! us))"
    r"|we (?:need|want|would|have|ordered)|would like|waiting|trying|getting)\b|.*\?$"
)
# What a writer may add below a signature.
ADDED = re.compile(
    r"(?i)\W*(?:(?:p\.? ?)+s|edit|update|note|also|btw|by the way|fyi|forgot|one more|order"
    r"|invoice|ref|reference|ticket|case|serial|(?:\w+ )?attached"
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
    r"|mon(?:day)? ?(?:to|-|–) ?fri(?:day)?|24/7|within \w+ (?:working|business) days|calls are"
    r"|please (?:describe|provide|include|fill|attach)|description of)\b"
)
# What people put below each mail. It has their "I" and "my", and is not what they came to say.
PERSONAL_NOTICE = re.compile(
    r"(?i)\b(?:work(?:ing)? flexibl[ey]|i work part.time|working (?:days|hours|pattern) (?:may"
    r"|(?:are|is):? (?:mon|tue|wed|thu|\d))|my pronouns|(?:excuse|forgive|pardon"
    r"|apologies for)(?: \w+){0,3} typos|brevity|feel obliged|expect (?:an? (?:\w+ )?(?:reply"
    r"|response|answer)|you to \w+) outside|(?:views|opinions) (?:\w+ ){0,3}own"
    r"|sent from my \S+(?: \S+)?$)"
)
# These sound like a writer or like trouble, and are neither if they recur.
NOTICE = re.compile(
    rf"{PERSONAL_NOTICE.pattern}|\b(?:(?:never|not) ask (?:you )?for|working (?:days|hours) are"
    r"|(?:do not|don't|never) (?:share|print|write|edit|remove)"
    r"|this (?:e-?mail|message|ticket|request) (?:was|has been|is) (?:\w+ly )?(?:sent|created"
    r"|generated|scanned|checked|submitted|intended)|do not reply|intended recipient"
    r"|if you (?:are|were) not|you(?:['’]\w+| \w+)? (?:receiv|get)\w* this (?:e-?mail|message)"
    r"|before you print|need to print|let us know and|calls (?:may be|are) (?:rec|mon)"
    r"|is not monitored|is an? (?:\w+ ){0,2}(?:trading name|trade ?mark|subsidiary|division) of)"
)
# A complaint about fraud, privacy or spam has the words of small print, but not its phrases.
FORMULA = re.compile(
    r"(?i)©|\b(?:(?:intended|named|unauthori[sz]ed) recipient|addressee|hereby notified|herein"
    r"|(?:notify|inform|contact) the sender|intended (?:solely|only|exclusively|for the)"
    r"|(?:views|opinions) (?:expressed|presented|stated)|those of the|any unauthori[sz]ed"
    r"|(?:e-?mail|message|communication|transmission|information|attachments|it)s?,? "
    r"(?:may contain|cannot be|contains? (?:confidential|privileged) (?:and|or|inf|mat)"
    r"|(?:is|are) (?:\w+ly )?(?:confidential|privileged|private|intended|subject to))"
    r"|this (?:e-?mail|message|communication)(?:,? (?:and|including) (?:any|its|all)"
    r"| (?:has been|was) (?:\w+ly )?(?:scanned|checked|generated|sent (?:by|from|via|to \S+@)))"
    r"|if you (?:(?:are|were) not|no longer|do not wish|would rather"
    r"|(?:have )?received? [^.]{1,40}(?:in error|by mistake))"
    r"|(?<!if )you(?:['’]\w+| \w+)? (?:receiv|get)\w* this|reached you|this is an automat"
    r"|(?:is|are|be) (?:strictly )?prohibited|(?:accepts?|no|any) (?:liabil|responsib)"
    r"|may be (?:\w+ly )?(?:monitored|recorded|intercepted|privileged|confidential|unlawful)"
    r"|(?:before|need to) (?:you )?print|consider the environment|do not reply|not monitored"
    r"|all rights reserved|registered (?:in|number|charity)|(?:regulated|powered|scanned) by"
    r"|virus.free|we (?:advise|recommend|cannot guarantee|(?:will )?never ask)|for contacting"
    r"|(?:follow|visit|rate|find|like|join) us\b|click here(?: to| for|\W*$)|learn more"
    r"|(?:read|see|view|visit|download|take|join|note that|(?:subscribed?|subject) to|(?:accordance"
    r"|line) with) our|our (?:office|opening) hours|to unsubscribe from (?:this|these|our)"
    r"|unsubscribe(?: here| at any|,? (?:please )?(?:click|reply|visit)| \|))"
)


def is_said(text: str) -> bool:
    """Whether it reads as the writer's own words. Small print has its "not" and "error" too."""
    return bool(
        FIRST_PERSON.search(text) or (TROUBLE.search(text) and len(LEGAL.findall(text)) < 2)
    )
