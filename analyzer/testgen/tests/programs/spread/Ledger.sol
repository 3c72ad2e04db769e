// SPDX-License-Identifier: MIT
pragma solidity ^0.8.20;

import "./Common.sol";

// What shows the slip is in an heir, which this file does not import.
abstract contract Ledger {
    IERC20 public asset;
    uint256 public total;
    uint256 public ratio;

    function skim() external {
        /* fault */ asset.transfer(msg.sender, total * ratio);
    }
}
