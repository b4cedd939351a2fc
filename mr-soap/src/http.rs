//! One exchange with the endpoint.

use std::sync::LazyLock;
use std::time::Duration;

use mr_xml::excerpt;
use ureq::Agent;
use ureq::http::Uri;

const VARIABLE: &str = "MR_ENDPOINT";

/// The one address that is called.
pub(crate) struct Endpoint(Uri);

/// What the endpoint answered.
pub(crate) struct Answer {
    pub status: u16,
    pub body: Vec<u8>,
}

impl Endpoint {
    pub fn of_environment() -> Result<Self, String> {
        Self::parse(&std::env::var_os(VARIABLE).unwrap_or_default().to_string_lossy())
    }

    pub fn parse(address: &str) -> Result<Self, String> {
        const ADVICE: &str = "Set it to the address of a test server, such as http://127.0.0.1:8000/service.";
        if address.trim().is_empty() {
            return Err(format!(
                "{VARIABLE} is not set. {ADVICE} The address in the WSDL file is never called."
            ));
        }
        let uri: Uri = address.trim().parse().unwrap_or_default();
        match uri.scheme_str() {
            Some("https") if !cfg!(feature = "https") => Err(format!(
                "{VARIABLE} is an https address. Add the feature `https` to mr-soap in Cargo.toml."
            )),
            Some("http" | "https") => Ok(Self(uri)),
            _ => Err(format!("{VARIABLE} is no http or https address. {ADVICE}")),
        }
    }

    /// For messages, which must not show a password or a key in the query.
    pub fn description(&self) -> String {
        let port = self.0.port().map(|port| format!(":{port}")).unwrap_or_default();
        format!("{VARIABLE} ({}{port}{})", self.0.host().unwrap_or_default(), self.0.path())
    }

    /// Sends the request once, straight to the endpoint.
    pub fn post(&self, headers: &[(&str, String)], body: &str, limit: Duration) -> Result<Answer, String> {
        let failed = |error| match error {
            ureq::Error::Timeout(_) => format!("{} did not answer within {limit:?}", self.description()),
            ureq::Error::BodyExceedsLimit(bytes) => {
                format!("the answer of {} is larger than {} MiB", self.description(), bytes >> 20)
            }
            error => format!("cannot reach {}: {error}", self.description()),
        };
        // A kept connection may be closed by the server just as it is used, which would look like an outage.
        let request = AGENT.post(&self.0).header("Connection", "close");
        let request = headers.iter().fold(request, |request, (name, value)| request.header(*name, value));
        let mut response = request.config().timeout_global(Some(limit)).build().send(body).map_err(failed)?;
        let status = response.status();
        if status.is_redirection() {
            let target =
                response.headers().get("location").and_then(|it| it.to_str().ok()).unwrap_or_default();
            return Err(format!(
                "{} redirects to `{}` (HTTP {status}), and no other address is called",
                self.description(),
                excerpt(target)
            ));
        }
        let body = response.body_mut().with_config().limit(mr_xml::MAX_SIZE).read_to_vec().map_err(failed)?;
        Ok(Answer { status: status.as_u16(), body })
    }
}

static AGENT: LazyLock<Agent> = LazyLock::new(|| {
    let config = Agent::config_builder()
        .proxy(None)
        .max_redirects(0)
        .max_idle_connections(0)
        .http_status_as_error(false)
        .user_agent(concat!("mr-soap/", env!("CARGO_PKG_VERSION")));
    #[cfg(feature = "https")]
    #[allow(
        deprecated,
        reason = "ring lacks only post-quantum key exchange, and is far less to build than aws-lc"
    )]
    let config = config.tls_config(
        ureq::tls::TlsConfig::builder()
            .root_certs(ureq::tls::RootCerts::PlatformVerifier)
            .unversioned_rustls_crypto_provider(rustls::crypto::ring::default_provider().into())
            .build(),
    );
    config.build().into()
});
