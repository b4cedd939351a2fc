//! The report in headless Chromium. These tests run only when asked for:
//! `cargo test -p cargo-mr --test e2e browser -- --ignored`. They leave pictures in `target/tmp/screenshots`.
#![cfg(unix)]

mod chromium;

use serde_json::json;

use crate::harness::Fixture;
use crate::report::{FORMS, MARKUP, SHOP};
use chromium::Chromium;

/// The least contrast of any visible text with what is behind it, by WCAG's formula.
const LEAST_CONTRAST: &str = r"{
    const parts = (color) => color.match(/[\d.]+/g).map(Number);
    const linear = (it) => ((it /= 255) <= 0.04045 ? it / 12.92 : ((it + 0.055) / 1.055) ** 2.4);
    const light = ([r, g, b]) => 0.2126 * linear(r) + 0.7152 * linear(g) + 0.0722 * linear(b) + 0.05;
    const behind = (it) => {
        const color = parts(getComputedStyle(it).backgroundColor);
        return color[3] === 0 ? behind(it.parentElement) : color;
    };
    const hasText = (it) => [...it.childNodes].some((node) => node.nodeType === 3 && node.data.trim());
    const shown = [...document.querySelectorAll('body :not(svg *)')].filter((it) => it.checkVisibility() && hasText(it));
    const ratios = shown.map((it) => light(parts(getComputedStyle(it).color)) / light(behind(it)));
    Math.min(...ratios.map((ratio) => Math.max(ratio, 1 / ratio)))
}";

/// The text of all that passes a side of the screen or of a box around it, or lies over a neighbouring label of a map.
const CLIPPED: &str = r"{
    const box = (it) => it.getBoundingClientRect();
    const shown = [...document.querySelectorAll('body *')].filter((it) => it.checkVisibility() && box(it).width > 0);
    const passes = (it, around) => box(it).left < box(around).left - 1 || box(it).right > box(around).right + 1;
    const scrolls = (it) => getComputedStyle(it).overflowX !== 'visible' && it.scrollWidth > it.clientWidth + 1;
    const touches = (label) => {
        const next = label.parentElement.nextElementSibling?.firstChild;
        return next && box(label).right > box(next).left;
    };
    const isCut = (it) => passes(it, it.parentElement.closest('.plot, .card, body')) || scrolls(it);
    shown.filter((it) => isCut(it) || (it.matches('.across span span') && touches(it))).map((it) => it.outerHTML.slice(0, 200))
}";

const SMALLEST_FONT: &str = r"{
    const shown = [...document.querySelectorAll('.plot *, .legend *')].filter((it) => it.checkVisibility());
    Math.min(...shown.map((it) => parseFloat(getComputedStyle(it).fontSize)))
}";

const TOOLBAR: &str = "[...document.querySelectorAll('#tools :is(input, button)')].map(it => it.getBoundingClientRect().toJSON())";

fn assert_nothing_is_cut_off(browser: &mut Chromium, width: u32) {
    assert_eq!(browser.evaluate("document.documentElement.scrollWidth"), width, "the page scrolls sideways");
    assert_eq!(browser.evaluate(CLIPPED), json!([]), "at {width} px");
}

fn open(fixture: &Fixture) -> Chromium {
    let mut browser = Chromium::start();
    browser.screen(1280, 1000, "light");
    browser.open(&fixture.root.join("r.html"));
    browser
}

/// The page has asked for no other file, and has had no error.
fn assert_is_self_contained(browser: &Chromium) {
    assert_eq!(browser.events("Network.requestWillBeSent").len(), 1);
    for kind in ["Runtime.exceptionThrown", "Log.entryAdded"] {
        assert!(browser.events(kind).is_empty(), "{:?}", browser.events(kind));
    }
}

/// On the page of [`SHOP`], which is left unfiltered.
fn search_and_filter(browser: &mut Chromium) {
    let toolbar = browser.evaluate(TOOLBAR);
    browser.click("[data-filter=failed]");
    assert_eq!(browser.visible(".relation .name"), ["heavier"]);
    browser.click("[data-filter=survivors]");
    assert_eq!(browser.visible("#overview a"), ["parking_fee"]);
    assert!(browser.visible(".survivors mark").contains(&"150.0".to_owned()));
    browser.click("[data-filter=held]");
    browser.fill("#search", "FEE double");
    assert_eq!(browser.visible(".relation .name"), ["dearer"]);
    assert_eq!(browser.visible("#shown"), ["1 found"]);
    browser.click("[data-filter=all]");
    for words in ["mr_baggage_fee::heavier", "allowed 1.5e-9"] {
        browser.fill("#search", words);
        assert_eq!(browser.visible(".relation .name"), ["heavier"]);
    }
    browser.fill("#search", "no such thing");
    assert_eq!(browser.visible("main > *"), ["Nothing matches."]);
    assert_eq!(browser.evaluate(TOOLBAR), toolbar);

    browser.fill("#search", " ");
    browser.click("#expand");
    browser.evaluate("var area = document.getElementById('function-3'); area.scrollIntoView()");
    let top = "Math.round(area.getBoundingClientRect().top)";
    let before = browser.evaluate(top);
    for words in ["area swap", " "] {
        browser.fill("#search", words);
        assert_eq!(browser.evaluate(top), before, "the page jumped");
        assert_eq!(browser.evaluate(TOOLBAR), toolbar);
    }
    browser.click("#expand");
    browser.evaluate("document.querySelector('[data-state=survivors]').open = true; scrollTo(0, 0)");
}

#[test]
#[ignore = "needs Chromium"]
fn the_report_can_be_read_searched_and_filtered() {
    let fixture = Fixture::new("shop", SHOP);
    fixture.mr(&["report", "--score", "--out=r.html"]).expect(1);
    let mut browser = open(&fixture);
    browser.screen(1280, 1160, "light");
    browser.screenshot("report");
    assert_eq!(browser.visible("h1"), ["1 of 8 tests failed"]);
    assert_eq!(browser.visible(".calls thead th"), ["Source", "Follow-up"]);
    assert_eq!((browser.visible(".calls mark").len(), browser.visible(".plot").len()), (1, 2));
    assert_eq!(browser.visible(".samples").len(), 1, "only the failure starts open");

    search_and_filter(&mut browser);
    browser.screen(390, 844, "light");
    search_and_filter(&mut browser);

    browser.click("#expand");
    assert_eq!(browser.evaluate("document.querySelectorAll('details:not([open])').length"), 0);
    // The labels of a map are as large as the page's other small text, which grows on a projector.
    let screens =
        [("projector", 1920, "light", 18.0), ("laptop", 1280, "dark", 14.0), ("phone", 390, "dark", 14.0)];
    for (name, width, scheme, font) in screens {
        browser.screen(width, 1080, scheme);
        assert_nothing_is_cut_off(&mut browser, width);
        assert!(browser.evaluate(SMALLEST_FONT).as_f64().unwrap() >= font, "{name} has small labels");
        let mutants = browser.evaluate("document.querySelectorAll('.matrix tbody tr').length");
        assert_eq!(mutants, browser.visible(".matrix .status").len());
        let contrast = browser.evaluate(LEAST_CONTRAST).as_f64().unwrap();
        assert!((4.5..=21.0).contains(&contrast), "{name} has text with a contrast of {contrast}");
        browser.screenshot(name);
    }

    let background = "getComputedStyle(document.querySelector('path.all-held')).fill";
    browser.screen(1280, 800, "dark");
    let dark = browser.evaluate(background);
    browser.click("#theme");
    assert_ne!(browser.evaluate(background), dark);
    browser.click("#theme");
    browser.screen(1280, 800, "light");
    assert_eq!(browser.evaluate(background), dark, "the reader's choice wins over the system's");
    assert_is_self_contained(&browser);
}

#[test]
#[ignore = "needs Chromium"]
fn markup_in_a_value_is_shown_and_not_run() {
    let fixture = Fixture::new("browser_markup", MARKUP);
    fixture.mr(&["report", "--cases=100", "--out=r.html"]).expect(1);
    let mut browser = open(&fixture);
    browser.screenshot("markup");
    assert_eq!(browser.evaluate("document.querySelectorAll('#injected, script').length"), 1);
    assert_eq!(browser.evaluate("document.title"), "browser_markup: 2 of 3 relations failed");
    assert!(
        browser.visible(".calls td").iter().any(|text| text.starts_with("\"</script></style></svg><b id"))
    );
    assert!(browser.visible(".plot .ticks").iter().any(|text| text.contains("</script")));
    browser.screen(390, 844, "light");
    assert_nothing_is_cut_off(&mut browser, 390);
    assert_is_self_contained(&browser);
}

#[test]
#[ignore = "needs Chromium"]
fn every_form_of_relation_fits_a_phone() {
    let fixture = Fixture::new("browser_forms", FORMS);
    fixture.mr(&["report", "--cases=200", "--out=r.html"]).expect(1);
    let mut browser = open(&fixture);
    browser.click("#expand");
    assert_eq!(browser.visible(".verdicts tbody th")[1], "n = 160, f = 150");
    assert!(browser.visible(".history")[0].starts_with("let ring = &mut Ring::default();\nring.push(0);"));
    assert!(browser.visible(".notation").iter().any(|text| text.ends_with("made by Reverse(numbers)")));
    assert!(browser.visible(".calls thead th").contains(&"Call".to_owned()));
    assert!(browser.visible(".samples td").iter().any(|text| text.contains("print(out, [")));
    for width in [1280, 390, 360] {
        browser.screen(width, 844, "light");
        assert_nothing_is_cut_off(&mut browser, width);
    }
    assert_is_self_contained(&browser);
}

#[test]
#[ignore = "needs Chromium"]
fn five_hundred_relations_make_a_light_page() {
    let relation = |step| {
        format!("#[metamorphic(name = by_{step}, dmo = \"Add(a, {step})\", rel = \"eq(f + {step})\")]\n")
    };
    let relations: String = (1..=25).map(relation).collect();
    let function = |number| format!("{relations}pub fn sum_{number}(a: f64, b: f64) -> f64 {{ a + b }}\n");
    let library = format!("use mr_runtime::metamorphic;\n{}", (10..30).map(function).collect::<String>());
    let fixture = Fixture::new("browser_many", &library);
    fixture.mr(&["report", "--cases=50", "--out=r.html"]).expect(0).says("500 relations held");

    let mut browser = open(&fixture);
    browser.screenshot("many");
    let opening = browser.busy_milliseconds();
    assert_eq!(browser.visible(".relation").len(), 500);
    // Only what is shown costs layout, and that is what keeps the page quick.
    assert!(browser.visible("body *").len() < 500 * 8);
    let before = browser.busy_milliseconds();
    browser.fill("#search", "sum_17 by_25");
    assert_eq!(browser.visible(".relation .notation"), ["f(Add(a, 25), b) = f(a, b) + 25"]);
    // For docs/performance.md; no verdict depends on these.
    let (bytes, searching) = (fixture.read("r.html").len(), browser.busy_milliseconds() - before);
    println!("{bytes} bytes; CPU time to open {opening:.0} ms, to search {searching:.0} ms");
    assert_is_self_contained(&browser);
}
