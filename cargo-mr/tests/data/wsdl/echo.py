"""Gives back what it is sent: in SOAP 1.1 at /11 and 1.2 at /12, both checked against the schema, and at /rpc."""

import logging
from wsgiref.simple_server import WSGIRequestHandler, make_server

from spyne import Application, Array, Boolean, ComplexModel, Date, Decimal, Double, Fault, Integer32
from spyne import ServiceBase, Unicode, XmlAttribute, rpc
from spyne.protocol.soap import Soap11, Soap12
from spyne.util.wsgi_wrapper import WsgiMounter

logging.disable()
REQUIRED = {"min_occurs": 1, "nillable": False}


class Line(ComplexModel):
    __namespace__ = "urn:lines"
    code = Unicode(pattern=r"[A-Z]{2}\d{1,4}", **REQUIRED)
    price = Decimal(6, 2, gt=0, type_name="Price", **REQUIRED)
    kg = Double(ge=0.5, lt=30, type_name="Weight")
    gift = XmlAttribute(Boolean)


class Order(ComplexModel):
    __namespace__ = "urn:echo"
    due = Date
    note = Unicode(min_len=1, max_len=12, min_occurs=1)
    lines = Line.customize(min_occurs=1, max_occurs=3, nillable=False)
    counts = Array(Integer32(nillable=False), **REQUIRED)


class Key(ComplexModel):
    __namespace__ = "urn:echo"
    offset = Integer32(**REQUIRED)


class Echo(ServiceBase):
    @rpc(Order.customize(**REQUIRED), _returns=Order)
    def echoOrder(ctx, order):
        return order

    @rpc(Integer32(**REQUIRED), Integer32(**REQUIRED), _returns=(Integer32, Integer32),
         _out_variable_names=("quotient", "rest"), _in_header=(Key,))
    def divide(ctx, a, b):
        if b == 0:
            raise Fault("Client.Zero", "b is <0>")
        return divmod(a + (ctx.in_header.offset if ctx.in_header else 0), b)


def application(protocol, validator):
    return Application([Echo], "urn:echo", in_protocol=protocol(validator=validator), out_protocol=protocol())


class Quiet(WSGIRequestHandler):
    def log_message(self, *_):
        pass


paths = {"11": application(Soap11, "lxml"), "12": application(Soap12, "lxml"), "rpc": application(Soap11, "soft")}
server = make_server("127.0.0.1", 0, WsgiMounter(paths), handler_class=Quiet)
print(f"http://127.0.0.1:{server.server_port}/", flush=True)
server.serve_forever()
