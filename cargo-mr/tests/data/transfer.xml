<?xml version="1.0" encoding="UTF-8"?>
<mrSet wsdl="" operation="transfer" xsi:noNamespaceSchemaLocation="MRDL.xsd" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance">
  <mr>
    <relationOfInput>
      <relation>
        <NEGOp>POS</NEGOp>
        <expressionFollowUp> <expDescription>amount_</expDescription> </expressionFollowUp>
        <operator>EQ</operator>
        <expressionSource> <expDescription>2*amount</expDescription> </expressionSource>
      </relation>
      <opAndrelation>
        <reOperator>AND</reOperator>
        <relation>
          <NEGOp>POS</NEGOp>
          <expressionFollowUp> <expDescription>amount</expDescription> </expressionFollowUp>
          <operator>NLT</operator>
          <expressionSource> <expDescription>100</expDescription> </expressionSource>
        </relation>
      </opAndrelation>
      <opAndrelation>
        <reOperator>AND</reOperator>
        <relation>
          <NEGOp>POS</NEGOp>
          <expressionFollowUp> <expDescription>amount</expDescription> </expressionFollowUp>
          <operator>NGT</operator>
          <expressionSource> <expDescription>2500</expDescription> </expressionSource>
        </relation>
      </opAndrelation>
    </relationOfInput>
    <relationOfOutput>
      <relation>
        <NEGOp>POS</NEGOp>
        <expressionFollowUp> <expDescription>received_</expDescription> </expressionFollowUp>
        <operator>EQ</operator>
        <expressionSource> <expDescription>2*received</expDescription> </expressionSource>
      </relation>
    </relationOfOutput>
  </mr>
  <mr>
    <relationOfInput>
      <relation>
        <NEGOp>POS</NEGOp>
        <expressionFollowUp> <expDescription>amount_</expDescription> </expressionFollowUp>
        <operator>GT</operator>
        <expressionSource> <expDescription>amount</expDescription> </expressionSource>
      </relation>
    </relationOfInput>
    <relationOfOutput>
      <relation>
        <NEGOp>POS</NEGOp>
        <expressionFollowUp> <expDescription>received_</expDescription> </expressionFollowUp>
        <operator>GT</operator>
        <expressionSource> <expDescription>received</expDescription> </expressionSource>
      </relation>
    </relationOfOutput>
  </mr>
  <mr>
    <relationOfInput>
      <relation>
        <NEGOp>POS</NEGOp>
        <expressionFollowUp> <expDescription>account_</expDescription> </expressionFollowUp>
        <operator>RA</operator>
        <expressionSource> <expDescription>"0"</expDescription> </expressionSource>
      </relation>
    </relationOfInput>
    <relationOfOutput>
      <relation>
        <NEGOp>POS</NEGOp>
        <expressionFollowUp> <expDescription>received_</expDescription> </expressionFollowUp>
        <operator>EQ</operator>
        <expressionSource> <expDescription>received</expDescription> </expressionSource>
      </relation>
    </relationOfOutput>
  </mr>
</mrSet>
