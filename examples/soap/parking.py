"""A car park's SOAP service, with one planted fault. docs/wsdl.md finds it.

Usage: parking.py PORT
"""

import sys
from wsgiref.simple_server import WSGIRequestHandler, make_server

from spyne import Application, Array, ComplexModel, Integer32, ServiceBase, Unicode, rpc
from spyne.protocol.soap import Soap11
from spyne.server.wsgi import WsgiApplication

CENTS_A_MINUTE = {"bike": 2, "car": 5, "van": 8}
CENTS_TO_ENTER = 100

REQUIRED = {"min_occurs": 1, "nillable": False}
Minutes = Integer32(ge=1, le=1440, type_name="Minutes", **REQUIRED)
Vehicle = Unicode(values=list(CENTS_A_MINUTE), type_name="Vehicle", **REQUIRED)
Cents = Integer32(**REQUIRED)


class Stay(ComplexModel):
    __namespace__ = "urn:parking"
    minutes = Minutes
    vehicle = Vehicle


def fee(minutes, vehicle):
    return CENTS_TO_ENTER + minutes * CENTS_A_MINUTE[vehicle]


class Parking(ServiceBase):
    @rpc(Minutes, Vehicle, _returns=Cents)
    def parkingFee(ctx, minutes, vehicle):
        """The price of one stay, in cents."""
        return fee(minutes, vehicle)

    @rpc(Array(Stay), _returns=Cents)
    def monthlyBill(ctx, stays):
        """The price of all stays. From the third stay on, the cheapest one is free."""
        fees = [fee(stay.minutes, stay.vehicle) for stay in stays or []]
        # The fault: this should be min(fees).
        free = fees[0] if len(fees) >= 3 else 0
        return sum(fees) - free


class Quiet(WSGIRequestHandler):
    def log_message(self, *_):
        pass


service = Application([Parking], "urn:parking", in_protocol=Soap11(validator="lxml"), out_protocol=Soap11())
server = make_server("127.0.0.1", int(sys.argv[1]), WsgiApplication(service), handler_class=Quiet)
print(f"http://127.0.0.1:{server.server_port}/", flush=True)
server.serve_forever()
