<mrSet operation="parkingFee">
  <mr>
    <relationOfInput>
      <relation>
        <NEGOp>POS</NEGOp>
        <expressionFollowUp><expDescription>minutes_</expDescription></expressionFollowUp>
        <operator>EQ</operator>
        <expressionSource><expDescription>minutes + 60</expDescription></expressionSource>
      </relation>
    </relationOfInput>
    <relationOfOutput>
      <relation>
        <NEGOp>POS</NEGOp>
        <expressionFollowUp><expDescription>parkingFeeResult_</expDescription></expressionFollowUp>
        <operator>GT</operator>
        <expressionSource><expDescription>parkingFeeResult</expDescription></expressionSource>
      </relation>
    </relationOfOutput>
  </mr>
</mrSet>
