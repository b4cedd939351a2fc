//! Drives headless Chromium through its DevTools pipe, which needs no driver program and no port.

use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

const PATIENCE: Duration = Duration::from_secs(120);
const FLAGS: [&str; 10] = [
    "--headless",
    "--remote-debugging-pipe",
    "--hide-scrollbars",
    "--no-first-run",
    "--disable-gpu",
    "--disable-dev-shm-usage",
    "--disable-quic",
    "--disable-sync",
    "--disable-background-networking",
    "--disable-component-update",
];

/// A browser with one tab.
pub struct Chromium {
    process: Child,
    input: ChildStdin,
    output: Receiver<Value>,
    session: Option<Value>,
    next_id: u64,
    /// Everything that the tab has said unasked.
    events: Vec<Value>,
    _profile: tempfile::TempDir,
}

impl Chromium {
    /// Starts `$CHROMIUM`, or else the `chromium` on the path.
    pub fn start() -> Self {
        let profile = tempfile::tempdir().unwrap();
        // Chromium refuses to start as root with its sandbox on.
        let is_root = profile.path().metadata().unwrap().uid() == 0;
        let mut process = Command::new("sh")
            // It reads descriptor 3 and writes 4.
            .args(["-c", r#"exec "${CHROMIUM:-chromium}" "$@" 3<&0 4>&1 </dev/null >/dev/null"#, "sh"])
            .args(FLAGS)
            .args(is_root.then_some("--no-sandbox"))
            .arg(format!("--user-data-dir={}", profile.path().display()))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let (input, pipe) = (process.stdin.take().unwrap(), BufReader::new(process.stdout.take().unwrap()));
        let (sender, output) = mpsc::channel();
        std::thread::spawn(move || {
            pipe.split(0)
                .map_while(Result::ok)
                .try_for_each(|it| sender.send(serde_json::from_slice(&it).unwrap()))
        });

        let mut browser =
            Self { process, input, output, session: None, next_id: 0, events: Vec::new(), _profile: profile };
        let tab = browser.ask("Target.createTarget", json!({ "url": "about:blank" }));
        let attached =
            browser.ask("Target.attachToTarget", json!({ "targetId": tab["targetId"], "flatten": true }));
        browser.session = Some(attached["sessionId"].clone());
        for domain in ["Page", "Runtime", "Network", "Log"] {
            browser.ask(&format!("{domain}.enable"), json!({}));
        }
        browser.ask("Performance.enable", json!({ "timeDomain": "threadTicks" }));
        browser
    }

    fn receive(&mut self) -> Value {
        self.output.recv_timeout(PATIENCE).expect("Chromium must answer: install `chromium`, or set CHROMIUM")
    }

    fn ask(&mut self, method: &str, parameters: Value) -> Value {
        self.next_id += 1;
        let mut request = json!({ "id": self.next_id, "method": method, "params": parameters });
        if let Some(session) = &self.session {
            request["sessionId"] = session.clone();
        }
        // If it is gone, `receive` says so.
        let _ = write!(self.input, "{request}\0");
        loop {
            let mut message = self.receive();
            if message["id"] == self.next_id {
                assert!(message["error"].is_null(), "{method}: {message}");
                return message["result"].take();
            }
            self.events.push(message);
        }
    }

    pub fn open(&mut self, file: &Path) {
        self.events.clear();
        let path = file.display().to_string().replace('%', "%25").replace('#', "%23");
        self.ask("Page.navigate", json!({ "url": format!("file://{path}") }));
        while self.events("Page.loadEventFired").is_empty() {
            let event = self.receive();
            self.events.push(event);
        }
    }

    /// The events of one kind since the page was opened.
    pub fn events(&self, method: &str) -> Vec<&Value> {
        self.events.iter().filter(|event| event["method"] == method).collect()
    }

    /// The CPU time that the page's main thread has used.
    pub fn busy_milliseconds(&mut self) -> f64 {
        let answer = self.ask("Performance.getMetrics", json!({}));
        let mut metrics = answer["metrics"].as_array().unwrap().iter();
        metrics.find(|metric| metric["name"] == "TaskDuration").unwrap()["value"].as_f64().unwrap() * 1000.0
    }

    /// `scheme` is `light` or `dark`.
    pub fn screen(&mut self, width: u32, height: u32, scheme: &str) {
        let metrics = json!({ "width": width, "height": height, "deviceScaleFactor": 1, "mobile": false });
        self.ask("Emulation.setDeviceMetricsOverride", metrics);
        let features = json!([{ "name": "prefers-color-scheme", "value": scheme }]);
        self.ask("Emulation.setEmulatedMedia", json!({ "features": features }));
    }

    pub fn evaluate(&mut self, script: &str) -> Value {
        let options = json!({ "expression": script, "returnByValue": true, "awaitPromise": true });
        let mut answer = self.ask("Runtime.evaluate", options);
        assert!(answer["exceptionDetails"].is_null(), "{script}: {answer}");
        answer["result"]["value"].take()
    }

    /// The text of each visible element that `selector` finds.
    pub fn visible(&mut self, selector: &str) -> Vec<String> {
        let all = format!("[...document.querySelectorAll({selector:?})]");
        let texts = self
            .evaluate(&format!("{all}.filter(it => it.checkVisibility()).map(it => it.textContent.trim())"));
        serde_json::from_value(texts).unwrap()
    }

    /// Clicks with the mouse, so that an element which something covers is missed.
    pub fn click(&mut self, selector: &str) {
        let middle = self.evaluate(&format!(
            "{{ const it = document.querySelector({selector:?}); it.scrollIntoView({{ block: 'nearest' }});
                const box = it.getBoundingClientRect(); [box.x + box.width / 2, box.y + box.height / 2] }}"
        ));
        for kind in ["mousePressed", "mouseReleased"] {
            let event =
                json!({ "type": kind, "x": middle[0], "y": middle[1], "button": "left", "clickCount": 1 });
            self.ask("Input.dispatchMouseEvent", event);
        }
    }

    /// Replaces the text of a field.
    pub fn fill(&mut self, selector: &str, text: &str) {
        self.click(selector);
        self.evaluate("document.activeElement.select()");
        self.ask("Input.insertText", json!({ "text": text }));
    }

    /// Saves what is on the screen as `target/tmp/screenshots/{name}.png`.
    pub fn screenshot(&mut self, name: &str) {
        let picture = self.ask("Page.captureScreenshot", json!({}));
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("screenshots");
        std::fs::create_dir_all(&folder).unwrap();
        let bytes = BASE64_STANDARD.decode(picture["data"].as_str().unwrap()).unwrap();
        std::fs::write(folder.join(format!("{name}.png")), bytes).unwrap();
    }
}

impl Drop for Chromium {
    fn drop(&mut self) {
        // Asked rather than killed, so that it takes its own children with it.
        let _ = write!(self.input, "{}\0", json!({ "id": 0, "method": "Browser.close" }));
        while self.output.recv_timeout(Duration::from_secs(5)).is_ok() {}
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
