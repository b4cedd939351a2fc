//! True relations on correct code. Each attribute here is a test that must pass on any seed.

mod arithmetic;
mod built_domains;
mod calls;
mod domains;
mod evidence;
mod fixtures;
mod foreign;
mod harvest;
mod histories;
mod inputs;
mod lengths;
mod linked;
mod methods;
mod odd_usage;
mod one_call;
mod operators;
mod other_crates;
mod output_forms;
mod outputs;
mod papers;
mod rounding;
mod rows;
mod shadowing;
mod sharing;
mod std_inputs;
mod wsdl;
