//! The report in headless Chromium. These tests run only when asked for:
//! `cargo test -p cargo-mr --test e2e browser -- --ignored`. They leave pictures in `target/tmp/screenshots`.
#![cfg(unix)]

mod chromium;

use crate::harness::Fixture;
use crate::report::{MARKUP, SHOP};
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

#[test]
#[ignore = "needs Chromium"]
fn the_report_can_be_read_searched_and_filtered() {
    let fixture = Fixture::new("shop", SHOP);
    fixture.mr(&["report", "--score", "--out=r.html"]).expect(1);
    let mut browser = open(&fixture);
    browser.screen(1280, 1104, "light");
    browser.screenshot("report");
    assert_eq!(browser.visible("h1"), ["1 of 8 tests failed"]);
    assert_eq!(browser.visible(".calls thead th"), ["Source", "Follow-up"]);
    assert_eq!((browser.visible(".calls mark").len(), browser.visible(".region svg").len()), (1, 1));
    assert_eq!(browser.visible(".samples").len(), 1, "only the failure starts open");

    browser.click("[data-filter=failed]");
    assert_eq!(browser.visible(".relation .name"), ["heavier"]);
    browser.click("[data-filter=survivors]");
    assert_eq!(browser.visible("#overview a"), ["parking_fee"]);
    browser.click("[data-filter=held]");
    browser.fill("#search", "FEE double");
    assert_eq!(browser.visible(".relation .name"), ["dearer"]);
    assert_eq!(browser.visible("#shown"), ["1 of 8"]);
    browser.fill("#search", "no such thing");
    assert_eq!(browser.visible("main > *"), ["Nothing matches."]);
    browser.fill("#search", " ");
    browser.click("[data-filter=all]");
    browser.click("#expand");
    assert_eq!(browser.visible(".relation .counts").len(), 8);

    let screens =
        [("projector", 1920, 1080, "light"), ("laptop", 1280, 800, "dark"), ("phone", 360, 740, "light")];
    for (name, width, height, scheme) in screens {
        browser.screen(width, height, scheme);
        assert_eq!(
            browser.evaluate("document.documentElement.scrollWidth"),
            width,
            "{name} scrolls sideways"
        );
        let contrast = browser.evaluate(LEAST_CONTRAST).as_f64().unwrap();
        assert!((4.5..=21.0).contains(&contrast), "{name} has text with a contrast of {contrast}");
        let whole = browser.evaluate("document.documentElement.scrollHeight").as_u64().unwrap();
        browser.screen(width, whole as u32, scheme);
        browser.screenshot(name);
    }

    let background = "getComputedStyle(document.body).backgroundColor";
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
    assert!(browser.visible(".region svg text").iter().any(|text| text.contains("</script>")));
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
    // For docs/report.md; no verdict depends on these.
    let (bytes, searching) = (fixture.read("r.html").len(), browser.busy_milliseconds() - before);
    println!("{bytes} bytes; CPU time to open {opening:.0} ms, to search {searching:.0} ms");
    assert_is_self_contained(&browser);
}
