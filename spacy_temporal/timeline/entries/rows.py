from ...annotations.entries import Entry
from ...annotations.storage import get_events
from ...annotations.whens import OPEN
def make_entries(doc, j, m):
    ev=get_events(doc); g={n:[n] for n in range(len(ev))}
    for c,a,b in j.joins:
        if c>.4 and g[a] is not g[b]:
            u=g[a]+g[b]
            for n in u: g[n]=u
    return [Entry(tuple(ev[n] for n in u),"",OPEN,OPEN,None,(),(),None,max(j.scores[n] for n in u)) for u in {id(u):u for u in g.values()}.values()]
