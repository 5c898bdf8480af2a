"""Small filings with inline XBRL."""

SEGMENT = (
    '<xbrldi:explicitMember dimension="us-gaap:StatementBusinessSegmentsAxis">'
    "acme:GreaterChinaMember</xbrldi:explicitMember>"
)


def context(name, start, end, segment=""):
    return (
        f'<xbrli:context id="{name}"><xbrli:entity>{segment}</xbrli:entity><xbrli:period>'
        f"<xbrli:startDate>{start}</xbrli:startDate><xbrli:endDate>{end}</xbrli:endDate>"
        "</xbrli:period></xbrli:context>"
    )


def tag(digits, concept, context="now", more='scale="3"'):
    return (
        f'<ix:nonFraction name="us-gaap:{concept}" contextRef="{context}" unitRef="usd" {more}>'
        f"{digits}</ix:nonFraction>"
    )


def table(*rows):
    body = "".join(f"<tr>{''.join(f'<td>{cell}</td>' for cell in row)}</tr>" for row in rows)
    return f"<table><tr><td></td><td>2024</td><td>2023</td></tr>{body}</table>"


def statement(revenue=None):
    loss = 'scale="3" sign="-"'
    return table(
        ["Turnover", revenue or tag("48,217", "Revenues"), tag("41,903", "Revenues", "before")],
        [
            "Net loss",
            tag("1,832", "NetIncomeLoss", more=loss),
            tag("2,604", "NetIncomeLoss", "before", loss),
        ],
    )


def page(body, filer=1):
    resources = (
        f"<xbrli:identifier>{filer:010}</xbrli:identifier>"
        + context("now", "2023-07-01", "2024-06-30")
        + context("before", "2022-07-01", "2023-06-30")
        + context("china", "2023-07-01", "2024-06-30", SEGMENT)
        + context("broken", "2023-07-01", "2024-13-45")
        + '<xbrli:unit id="usd"><xbrli:measure>iso4217:USD</xbrli:measure></xbrli:unit>'
    )
    return (
        f'<html><body><div style="display:none"><ix:header><ix:resources>{resources}'
        f"</ix:resources></ix:header></div>{body}</body></html>"
    )
