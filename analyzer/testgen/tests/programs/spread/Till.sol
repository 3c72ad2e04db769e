// SPDX-License-Identifier: MIT
pragma solidity ^0.8.20;

import "./Ledger.sol";

contract Till is Ledger {
    function deposit(uint256 amount) external {
        asset.transferFrom(msg.sender, address(this), amount);
        total += amount;
        ratio = total * 1e18 / asset.balanceOf(address(this));
    }

    function withdraw(uint256 amount) external {
        total -= amount;
        asset.transfer(msg.sender, amount * ratio / 1e18);
    }
}
