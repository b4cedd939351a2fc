//! A web service, tested from outside as the μMT paper's tool tests one. The relations are on the client function,
//! and each call is a real HTTP request to a server that this example starts on loopback.

use mr_runtime::metamorphic;
use std::io::{self, Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::sync::LazyLock;
use tiny_http::{Response, Server};

/// Answers `GET /fee/<minutes>/<car|van>` with a parking fee in cents.
fn answer(path: &str) -> Option<u32> {
    let (minutes, vehicle) = path.strip_prefix("/fee/")?.split_once('/')?;
    let per_hour = if vehicle == "van" { 450 } else { 300 };
    Some(minutes.parse::<u32>().ok()?.div_ceil(60) * per_hour)
}

static SERVER: LazyLock<SocketAddr> = LazyLock::new(|| {
    let server = Server::http("127.0.0.1:0").expect("loopback has a free port");
    let address = server.server_addr().to_ip().expect("it listens on an IP address");
    std::thread::spawn(move || {
        for request in server.incoming_requests() {
            let (status, body) =
                answer(request.url()).map_or((404, String::new()), |cents| (200, cents.to_string()));
            _ = request.respond(Response::from_string(body).with_status_code(status));
        }
    });
    address
});

// Requests are slow beside arithmetic, so `cases` is small. A call that fails against one that succeeds is a violation,
// and a service that is always down fails the test, since no group is checked.
#[metamorphic(domain(minutes = 1..=1440), cases = 100, timeout_ms = 10_000)]
#[metamorphic(dmo = "Add(minutes, 60)", rel = "eq(f + if van { 450 } else { 300 })", name = an_hour_more)]
#[metamorphic(dmo = "Double(minutes)", rel = "le(2*f)")]
#[metamorphic(source(van = false), dmo = "van = true", rel = "eq(1.5*f)")]
fn parking_fee(minutes: u32, van: bool) -> io::Result<u32> {
    let mut stream = TcpStream::connect(*SERVER)?;
    let request = format!("GET /fee/{minutes}/{} HTTP/1.0\r\n\r\n", if van { "van" } else { "car" });
    stream.write_all(request.as_bytes())?;
    let mut response = String::new();
    stream.read_to_string(&mut response)?;
    let body = response.split_once("\r\n\r\n").map_or("", |(_, body)| body);
    body.parse().map_err(io::Error::other)
}

fn main() -> io::Result<()> {
    println!("90 minutes in a van cost {} cents", parking_fee(90, true)?);
    Ok(())
}
