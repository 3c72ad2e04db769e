// SPDX-License-Identifier: MIT
pragma solidity ^0.8.20;

import "./Common.sol";
import "./IQuoter.sol";

// The project has no implementation of IQuoter, so any other is a stranger's.
contract Desk {
    IERC20 public asset;
    IQuoter public quoter;
    uint256 public total;

    function deposit(uint256 amount) external {
        asset.transferFrom(msg.sender, address(this), amount);
        total += amount;
    }

    function withdraw(uint256 amount) external {
        total -= amount;
        asset.transfer(msg.sender, quoter.quote(amount));
    }

    function surplus() external view returns (uint256) {
        return asset.balanceOf(address(this)) - total;
    }

    function skim() external {
        /* fault */ asset.transfer(msg.sender, total * 1e18);
    }
}
